"""Plain types that the other packages share: course, master, verdict, notes and settings."""
