"""The position and label probes."""
