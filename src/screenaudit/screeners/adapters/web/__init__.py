"""`http://` and `https://`: one request for each call, or a chain of them."""
