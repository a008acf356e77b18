"""The course's settings, for nbgrader and clusterlab alike. See docs/settings.md.

Keep nbgrader_config.json beside this file: it stops nbgrader from grading unprotected if this one cannot run.
"""

from pathlib import Path

from autograder.nbgrader_link import connect

c = get_config()  # type: ignore[name-defined]  # noqa: F821
connect(c, Path(__file__).parent)

c.CourseDirectory.course_id = "clusterlab"

# On a shared server, a folder that every student can reach. The default is `exchange/` in this course.
# c.Exchange.root = "/srv/nbgrader/exchange"

# c.Clusterlab.timezone = "Europe/Vienna"
# c.Clusterlab.late_percent_per_day = 10
# c.Clusterlab.exercise_seconds = 10
