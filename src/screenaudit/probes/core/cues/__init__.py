"""Cues, as the probes of generated resumes and of real ones both use them."""
