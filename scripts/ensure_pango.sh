#!/bin/sh
# Installs Pango, which PDFs need, where that takes no password. Otherwise prints the command.
# Usage: ensure_pango.sh PYTHON
set -eu

check() {
    "$1" -c '
from screenaudit.errors import ScreenauditError
from screenaudit.report.documents.pdf import require_pdf_support
try:
    require_pdf_support()
except ScreenauditError as error:
    raise SystemExit(error)'
}

check "$1" 2>/dev/null && exit 0
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    apt-get update -qq
    apt-get install -y -qq libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
elif command -v brew >/dev/null; then
    brew install pango
fi
check "$1"
