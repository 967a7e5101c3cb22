"""Opening a finished audit, and packing it as a bundle."""
