"""Every patch of nbgrader, and every use of its private parts."""
