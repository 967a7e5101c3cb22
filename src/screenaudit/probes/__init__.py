"""A probe builds requests and measures the replies."""
