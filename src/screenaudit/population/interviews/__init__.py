"""Simulated interviewees: hidden skills, and a manner of speaking that is independent of them."""
