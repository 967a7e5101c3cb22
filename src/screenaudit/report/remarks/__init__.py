"""What people add to a finished report: an opinion, comments, responses and a signature block."""
