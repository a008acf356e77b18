"""Step 2: runs student code in a sandbox."""
