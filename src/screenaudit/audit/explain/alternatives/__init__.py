"""Other ways to screen, each with its impact ratios and the qualified people it selects."""
