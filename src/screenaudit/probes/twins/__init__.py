"""The length, style and cues probes."""
