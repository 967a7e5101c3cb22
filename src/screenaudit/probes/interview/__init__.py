"""The interview probe."""
