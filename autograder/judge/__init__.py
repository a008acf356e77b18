"""Step 3: hidden checks, marks and hints. Holds the secrets, and never runs student code."""
