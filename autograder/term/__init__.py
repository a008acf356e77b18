"""The verbs of a term, each written once. Every way in calls them."""
