"""Simulated recruiters and job seekers, and the platform that they search."""
