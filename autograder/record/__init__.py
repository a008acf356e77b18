"""Step 4: marks in nbgrader's gradebook."""
