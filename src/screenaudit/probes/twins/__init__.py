"""The length and style probes."""
