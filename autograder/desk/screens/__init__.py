"""One module for each screen. A function reads the request, calls a verb of `term/`, and shows the result."""
