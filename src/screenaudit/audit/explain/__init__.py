"""What causes a finished audit's gaps, and what would do less harm."""
