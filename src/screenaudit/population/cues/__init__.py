"""The many ways in which a cue appears on a resume, each with its control."""
