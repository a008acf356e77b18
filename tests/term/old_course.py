"""A course that commit 31cee4c made and graded on Python 3.11, cut to 03-kmeans and 05-dbscan. Its class is simulated.

anna handed in twice, and changed an answer that had a mark. ben handed in twice on time, then late. cleo was late with
an extension, and has manual marks, extra credit and a comment. dora sent a PDF. eva-ott's upload to Moodle was repaired
by the teacher. nora has an extension and no hand-in.

Beside `course/` lie the Moodle zip, and what that commit gave for `export` and `grade --json`.
"""

import tarfile
from pathlib import Path

from support import Classroom


def unpack_old_course(folder):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(folder)
    return Classroom(folder / "course")
