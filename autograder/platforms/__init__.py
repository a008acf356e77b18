"""Other systems: nbgrader, Moodle, Canvas, Gradescope and Dask."""
