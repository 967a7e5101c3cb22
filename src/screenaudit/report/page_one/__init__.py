"""The verdict and the answers that open a report."""
