"""What every probe is built from."""
