"""Checking the tables of an audit that someone else published."""
