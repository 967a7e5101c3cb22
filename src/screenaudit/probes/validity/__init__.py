"""The validity probe."""
