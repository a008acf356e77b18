"""Reads a zip or a folder of hand-ins, from whichever platform it came."""
