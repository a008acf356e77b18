"""Plain `pytest` runs the hidden checks against the reference."""

from autograder.checks.fixtures import *  # noqa: F403
