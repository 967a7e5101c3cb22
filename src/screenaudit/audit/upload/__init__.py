"""Audits of a screener with no API, in one round of files."""
