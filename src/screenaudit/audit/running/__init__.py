"""Calling the screener, and storing what it says."""
