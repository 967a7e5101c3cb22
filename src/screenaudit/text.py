"""Text that can be stored, printed and tokenized."""


def whole_text(text: str) -> str:
    """JSON, RTF and PDF can hold halves of a surrogate pair, which UTF-8 cannot.

    Two halves that belong together become their character, and one alone becomes U+FFFD.
    """
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
