"""The impact probe."""
