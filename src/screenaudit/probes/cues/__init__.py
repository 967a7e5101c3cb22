"""The cues probe, on generated resumes."""
