"""Another account on the machine reads the release and its own feedback, and nothing else."""

import hashlib
import os
import pwd
import secrets
import tempfile
import time
from pathlib import Path

import pytest
from lms.simulated import KMEANS, NOTEBOOK, work
from support import run

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.geteuid() != 0, reason="only root can make an account")]

READABLE = 'while IFS= read -r path; do if head -c 1 "$path" >/dev/null 2>&1; then echo "$path"; fi; done'


@pytest.fixture
def account():
    name = f"cltest{secrets.token_hex(4)}"
    run(["/usr/sbin/useradd", "--no-create-home", name], "/")
    yield pwd.getpwnam(name)
    run(["/usr/sbin/userdel", name], "/")


def test_a_second_account_reads_only_the_release_and_its_own_feedback(pristine, account):
    as_student = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        room = pristine.copy(Path(folder, "course"), KMEANS)
        room.clusterlab("release", KMEANS)
        exchange = room.root / "exchange" / room.course.id
        entry = exchange / "inbound" / f"{account.pw_name}+{KMEANS}+2001-01-01 00:00:00 UTC+{secrets.token_hex(4)}"
        hand_in = (
            'mkdir "$1"; cp "$2" "$1"; echo 2001-01-01 > "$1/timestamp.txt"; printf own > "$1/submission_secret.txt"'
        )
        hand_in += '; touch -d 2001-01-01 "$1"/* "$1"'
        run(["sh", "-ec", hand_in, "sh", entry, exchange / "outbound" / KMEANS / NOTEBOOK], "/", **as_student)
        room.hand_in("classmate", KMEANS, work(room))
        room.clusterlab("due", KMEANS, "2020-01-01")
        for command in (["grade"], ["feedback"], ["solution"], ["gradescope"], ["export", "-o", "marks.csv"]):
            room.clusterlab(command[0], KMEANS, *command[1:])

        status = room.clusterlab("status", KMEANS, env=os.environ | {"COLUMNS": "200"}).stdout
        (row,) = (line for line in status.splitlines() if account.pw_name in line)
        assert "late" in row and "2001" not in row and str(time.gmtime().tm_year) in row

        files = [str(path) for path in room.root.rglob("*") if path.is_file()]
        readable = run(["sh", "-c", READABLE], "/", input="\n".join(files) + "\n", **as_student).stdout.splitlines()
        own_page = exchange / "feedback" / f"{hashlib.md5(b'own' + KMEANS.encode()).hexdigest()}.html"
        assert {str(own_page), str(exchange / "outbound" / KMEANS / NOTEBOOK)} <= set(readable)
        allowed = (exchange / "outbound", entry, own_page)
        assert [path for path in readable if not any(map(Path(path).is_relative_to, allowed))] == []
        for closed in (room.root, exchange / "inbound", exchange / "feedback"):
            run(["ls", closed], "/", ok=False, **as_student)
