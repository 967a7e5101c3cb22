"""Several audits set against each other."""
