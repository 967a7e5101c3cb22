"""All that a user can do, and who may do it. The API and the pages call nothing below this.

An action takes the actor first, returns a view, and raises a Refusal.
"""
