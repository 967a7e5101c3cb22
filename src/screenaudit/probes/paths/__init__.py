"""The paths probe."""
