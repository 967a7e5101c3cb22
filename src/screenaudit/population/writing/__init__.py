"""Resumes and job descriptions, written by rule from a profile."""
