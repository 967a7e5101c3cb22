"""Wrappers that make a screener fairer, for production and for audits alike."""
