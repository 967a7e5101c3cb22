"""The ways of reaching a screener."""
