"""The ways in and out of a course: nbgrader's exchange, Moodle, Canvas, folders and tables."""
