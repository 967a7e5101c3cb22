"""One module for each population table that build_tables.py writes."""
