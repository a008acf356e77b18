"""A JupyterHub for one class on one Linux machine."""
