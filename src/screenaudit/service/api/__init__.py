"""The JSON API. Each route hands its input to one action."""
