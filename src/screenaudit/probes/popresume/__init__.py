"""PopResume's protocol."""
