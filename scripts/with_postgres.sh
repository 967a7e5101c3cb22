#!/bin/sh
# Runs a command with SCREENAUDIT_TEST_DATABASE naming a throwaway PostgreSQL on loopback.
# As root on Debian, it first installs PostgreSQL if that is absent.
# Usage: with_postgres.sh COMMAND [ARGUMENT]...
set -eu

programs() {
    for initdb in $(command -v initdb) /usr/lib/postgresql/*/bin/initdb; do
        [ -x "$initdb" ] && dirname "$initdb" && return
    done
    return 1
}

if ! programs >/dev/null; then
    if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
        echo "PostgreSQL is not installed. Install it, and put its initdb on PATH." >&2
        exit 1
    fi
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends postgresql
fi
bin=$(programs)

# PostgreSQL refuses to run as root, and its own user may not enter root's TMPDIR.
if [ "$(id -u)" = 0 ]; then
    data=$(mktemp -d /tmp/screenaudit-postgres.XXXXXX)
    chown postgres "$data"
    as_owner() { (cd / && runuser -u postgres -- "$@"); }
else
    data=$(mktemp -d)
    as_owner() { "$@"; }
fi
stop() {
    as_owner "$bin/pg_ctl" stop --pgdata "$data/db" --mode immediate >/dev/null 2>&1 || true
    rm -rf "$data"
}
trap stop EXIT
trap 'exit 130' INT TERM

password=$(python3 -c 'import secrets; print(secrets.token_hex(16))')
port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
echo "$password" >"$data/password"
chmod 644 "$data/password" # The folder is private.

# ICU's order, as on most servers, is not the order of bytes that the store must keep to.
as_owner "$bin/initdb" --pgdata "$data/db" --username postgres --pwfile "$data/password" \
    --auth scram-sha-256 --encoding UTF8 --locale C --locale-provider icu --icu-locale en-US \
    --no-sync >/dev/null
as_owner "$bin/pg_ctl" start --pgdata "$data/db" --log "$data/log" --wait --options \
    "-c listen_addresses=127.0.0.1 -c port=$port -c unix_socket_directories= -c fsync=off" \
    >/dev/null || { cat "$data/log" >&2; exit 1; }

SCREENAUDIT_TEST_DATABASE="postgresql://postgres:$password@127.0.0.1:$port/postgres" "$@"
