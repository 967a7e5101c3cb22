"""Whole documents, as HTML and PDF."""
