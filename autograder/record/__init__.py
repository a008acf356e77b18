"""The record of a term. Facts are only ever added, and marks are computed from them."""
