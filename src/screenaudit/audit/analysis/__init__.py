"""From stored replies to results."""
