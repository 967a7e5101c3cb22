"""The user's own resumes, as a base for name and address swaps."""
