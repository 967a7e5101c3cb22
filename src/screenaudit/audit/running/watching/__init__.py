"""Watching the audited screener while it is asked: that it still works, and is still the same."""
