"""Opening a finished audit, and redoing it from its evidence alone."""
