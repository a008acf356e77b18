"""The clusterlab grading engine and command."""
