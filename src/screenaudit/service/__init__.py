"""Audits from a browser and an API. It calls the library, and holds no statistics of its own."""
