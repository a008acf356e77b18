"""Finds hand-ins that may be copies of each other. It gives evidence for a person, and never changes a mark."""
