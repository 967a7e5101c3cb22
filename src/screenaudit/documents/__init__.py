"""Resumes as files: written from text, and read back into text."""
