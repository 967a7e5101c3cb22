"""`hf:` screeners: transformers models that run in this process."""
