"""Auditing a file of recorded decisions."""
