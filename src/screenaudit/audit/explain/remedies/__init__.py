"""Rerunning a flagged audit behind a remedy, to measure what it would change."""
