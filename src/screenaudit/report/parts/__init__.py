"""The blocks, tables and words that sections are made of."""
