"""nbgrader's tables are a view of the standings. What someone else puts into them is taken in as facts."""
