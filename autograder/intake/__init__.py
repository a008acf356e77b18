"""Step 1: finds what a student handed in, and repairs it."""
