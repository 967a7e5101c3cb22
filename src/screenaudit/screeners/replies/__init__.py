"""Reading a score, a ranking or a question from a reply."""
