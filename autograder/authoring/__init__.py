"""From master notebooks to releases, and the tests of the checks themselves."""
