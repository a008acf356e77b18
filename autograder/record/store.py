"""clusterlab's own tables: facts, editions, verdicts, and what the views last showed."""

import functools
import json
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from enum import StrEnum, auto

import msgspec

from autograder.model.files import digest
from autograder.model.master import Master
from autograder.model.verdict import Verdict
from autograder.record.facts import Fact
from autograder.record.schema import transaction
from autograder.record.standing import Judged

_FACT: msgspec.json.Decoder[Fact] = msgspec.json.Decoder(Fact)
_VERDICT = msgspec.json.Decoder(Verdict)


class View(StrEnum):
    SUBMITTED = auto()
    PAGES = auto()
    TERMINAL = auto()
    EARLY = auto()


class Store:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def facts(self, assignment: str) -> list[Fact]:
        """The class list's facts are filed under the empty name."""
        rows = self._db.execute("SELECT fact FROM clusterlab_fact WHERE assignment = ? ORDER BY id", [assignment])
        return [_FACT.decode(fact) for (fact,) in rows]

    def add(self, facts: Iterable[Fact]) -> None:
        with transaction(self._db):
            self._db.executemany(
                "INSERT INTO clusterlab_fact (assignment, student, fact) VALUES (?, ?, ?)",
                ([fact.assignment, fact.student, msgspec.json.encode(fact)] for fact in facts),
            )

    def version(self, assignment: str) -> tuple[int, ...]:
        """Changes with the assignment's facts and verdicts, and with the class list."""
        facts = "SELECT max(id), count(*) FROM clusterlab_fact WHERE assignment IN (?, '')"
        verdicts = "SELECT max(id) FROM clusterlab_verdict WHERE assignment = ?"
        return tuple(
            number for query in (facts, verdicts) for number in self._db.execute(query, [assignment]).fetchone()
        )

    def assignments(self) -> list[str]:
        """Those that any fact names, whether or not the course still has them."""
        rows = self._db.execute("SELECT DISTINCT assignment FROM clusterlab_fact WHERE assignment != ''")
        return [name for (name,) in rows]

    def rewrite(self, assignment: str, facts: list[Fact], gone: Iterable[str]) -> None:
        """The one way in which facts and verdicts are ever deleted: to forget a student. `gone` are files' digests."""
        self._db.execute("DELETE FROM clusterlab_fact WHERE assignment = ?", [assignment])
        self.add(facts)
        delete = "DELETE FROM clusterlab_verdict WHERE assignment = ? AND files = ?"
        self._db.executemany(delete, ([assignment, files] for files in gone))

    def save_edition(self, master: Master) -> str:
        """Returns its digest. An edition that comes back becomes the newest again."""
        edition = digest(json.dumps(asdict(master)["notebooks"], sort_keys=True))
        self._db.execute(
            "INSERT OR REPLACE INTO clusterlab_edition (assignment, digest, master) VALUES (?, ?, ?)",
            [master.name, edition, zlib.compress(json.dumps(asdict(master)).encode())],
        )
        return edition

    def editions(self, assignment: str) -> list[Master]:
        """Every version that was built, and so may have reached a student. Oldest first."""
        rows = self._db.execute("SELECT master FROM clusterlab_edition WHERE assignment = ? ORDER BY id", [assignment])
        return [msgspec.json.decode(zlib.decompress(master), type=Master) for (master,) in rows]

    def save_verdict(self, assignment: str, files: str, rules: str, verdict: Verdict, ran: dict[str, bytes]) -> None:
        """`ran` holds the notebooks as they ran, and the pictures that they show."""
        self._db.execute(
            "INSERT OR REPLACE INTO clusterlab_verdict VALUES (NULL, ?, ?, ?, ?, ?)",
            [assignment, files, rules, msgspec.json.encode(verdict), zlib.compress(msgspec.msgpack.encode(ran), 1)],
        )

    def verdicts(self, assignment: str, rules: str) -> Callable[[str], Judged | None]:
        """Looks up the verdict on some files: the one under these rules, or else the latest."""
        query = """SELECT id, rules, verdict FROM clusterlab_verdict WHERE assignment = ? AND files = ?
            ORDER BY rules = ? DESC, id DESC LIMIT 1"""

        @functools.cache
        def verdict_on(files: str) -> Judged | None:
            row = self._db.execute(query, [assignment, files, rules]).fetchone()
            return Judged(row[0], _VERDICT.decode(row[2]), row[1] == rules) if row else None

        return verdict_on

    def newest_verdict(self, assignment: str) -> int:
        """Grows with each verdict that is saved."""
        query = "SELECT coalesce(max(id), 0) FROM clusterlab_verdict WHERE assignment = ?"
        return self._db.execute(query, [assignment]).fetchone()[0]

    def notebooks_as_run(self, judged: Judged) -> dict[str, bytes]:
        row = self._db.execute("SELECT notebooks FROM clusterlab_verdict WHERE id = ?", [judged.id]).fetchone()
        return msgspec.msgpack.decode(zlib.decompress(row[0]), type=dict[str, bytes]) if row else {}

    def memos[T](self, view: View, assignment: str, kind: type[T]) -> dict[str, T]:
        """What a view last showed for each student."""
        decoder = msgspec.json.Decoder(kind)
        query = "SELECT student, value FROM clusterlab_memo WHERE view = ? AND assignment = ?"
        return {student: decoder.decode(value) for student, value in self._db.execute(query, [view, assignment])}

    def save_memos(self, view: View, assignment: str, memos: Mapping[str, object]) -> None:
        """None deletes a student's memo."""
        with transaction(self._db):
            for student, value in memos.items():
                key = [view, assignment, student]
                self._db.execute("DELETE FROM clusterlab_memo WHERE (view, assignment, student) = (?, ?, ?)", key)
                if value is not None:
                    self._db.execute(
                        "INSERT INTO clusterlab_memo VALUES (?, ?, ?, ?)", [*key, msgspec.json.encode(value)]
                    )
