"""Step 5: feedback pages and the class report."""
