"""The swaps probe."""
