"""Reference screeners beside the audited one: asking them, and how they differ from it."""
