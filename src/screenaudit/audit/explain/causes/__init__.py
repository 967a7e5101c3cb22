"""The smallest edit of a resume that carries a gap."""
