import stat

import pytest

from screenaudit.errors import InputError
from screenaudit.evidence.keys import PASSWORD_VARIABLE, make_key, read_private_key, read_public_key

# RFC 8410, section 10.1.
PUBLISHED = """-----BEGIN PUBLIC KEY-----
MCowBQYDK2VwAyEAGb9ECWmEzf6FQbrBZ9w7lshQhqowtrbLDFw4rXAxZuE=
-----END PUBLIC KEY-----
"""


def test_a_key_is_its_owners_alone_and_is_never_overwritten(tmp_path):
    public = make_key(private := tmp_path / "signer")
    assert read_private_key(private).public_key() == read_public_key(public)
    assert stat.S_IMODE(private.stat().st_mode) == 0o600
    with pytest.raises(InputError, match="exists already"):
        make_key(private)


def test_a_password_locks_the_key_and_is_never_quoted(tmp_path, monkeypatch):
    monkeypatch.setenv(PASSWORD_VARIABLE, "correct horse")
    public = make_key(private := tmp_path / "signer")
    assert read_private_key(private).public_key() == read_public_key(public)
    for wrong in ("battery staple", ""):
        monkeypatch.setenv(PASSWORD_VARIABLE, wrong)
        with pytest.raises(InputError, match="needs its password") as raised:
            read_private_key(private)
        assert "staple" not in str(raised.value)


def test_the_wrong_file_is_called_what_it_is(tmp_path):
    public = make_key(private := tmp_path / "signer")
    (other := tmp_path / "other").write_text("ssh-ed25519 AAAA")
    for read, path, told in (
        (read_private_key, public, "is a public key"),
        (read_public_key, private, "must stay secret"),
        (read_private_key, other, "keygen"),
        (read_public_key, other, "keygen"),
    ):
        with pytest.raises(InputError, match=told):
            read(path)


@pytest.mark.parametrize(
    "text", [PUBLISHED, "\ufeff" + PUBLISHED.replace("\n", "\r\n"), f"Our key:\n\n{PUBLISHED}Yours"]
)
def test_a_public_key_is_read_as_mail_leaves_it(tmp_path, text):
    (path := tmp_path / "signer.pub").write_bytes(text.encode())
    assert read_public_key(path).public_bytes_raw().hex().startswith("19bf4409")
