"""The service's own tables. Each audit's evidence is in a store of its own."""
