"""One report on several finished audits."""
