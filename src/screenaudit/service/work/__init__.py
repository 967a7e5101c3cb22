"""What runs outside the web process, and how it gets there."""
