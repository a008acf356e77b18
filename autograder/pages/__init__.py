"""Sentences and pages, made last from the standings."""
