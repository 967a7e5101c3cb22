"""The report that sets several audits against each other."""
