"""The photo probe."""
