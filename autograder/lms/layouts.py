"""Whose files are which, in a download from Moodle or Canvas."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import takewhile

from autograder.lms.download import Entry
from autograder.model.names import name_key
from autograder.record.arrivals import Sender

_MOODLE = re.compile(r"([^_]*)_(?:(\d+)_|_)?assign(?:submission|feedback)_([a-z]+)(?:_(.*))?", re.DOTALL)
_CANVAS = re.compile(
    r"(?:(?P<late>LATE_)?anon_(?P<hidden>[A-Za-z0-9]+)|(?P<name>[^A-Z ]*?)(?P<also_late>_LATE)?_(?P<user>\d+))"
    r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))",
    re.DOTALL,
)
_BLIND = {"participant", "teilnehmerin", "teilnehmer"}


@dataclass
class Bundle:
    """One sender's entries, each with its name inside the hand-in."""

    sender: Sender
    files: list[tuple[str, Entry]] = field(default_factory=list)
    reply_to: str = ""
    late: bool = False
    stamp: Entry | None = None
    """The time at which nbgrader collected it."""


def moodle_bundles(entries: list[Entry]) -> list[Bundle]:
    bundles: dict[tuple[str, str], Bundle] = {}
    for entry in entries:
        matches = ((depth, match) for depth, part in enumerate(entry.parts) if (match := _MOODLE.fullmatch(part)))
        for depth, match in matches:
            name, number, plugin, file = match.groups("")
            sender = Sender("moodle", number, name, anonymous=name_key(name) in _BLIND)
            # Old releases need the underscore after "file", which the flat layout always has.
            reply_to = f"{re.sub(r'[/~.]', ' ', name).strip() or 'student'}_{number or 0}_assignsubmission_file"
            bundle = bundles.setdefault((number, name), Bundle(sender, reply_to=reply_to))
            bundle.files.append(("/".join(filter(None, (file, *entry.parts[depth + 1 :]))) or plugin, entry))
            break
    if len(bundles) > 3 and len({name for _, name in bundles}) == 1:
        # Blind marking in a language that is not listed.
        for bundle in bundles.values():
            bundle.sender = replace(bundle.sender, anonymous=True)
    _drop_group_names(list(bundles.values()))
    return list(bundles.values())


def _drop_group_names(bundles: list[Bundle]) -> None:
    """Moodle 3 gives each member of a group the same files, under `Group-First Last`."""
    teams = defaultdict(list)
    for bundle in bundles:
        if "-" in bundle.sender.name:
            files = frozenset(
                (name, entry.info.file_size, entry.info.CRC) for name, entry in bundle.files if entry.parts[-1]
            )
            teams[bundle.sender.name.partition("-")[0], files].append(bundle)
    for members in teams.values():
        pieces = zip(*(each.sender.name.split("-")[:-1] for each in members), strict=False)
        group = "-".join(same[0] for same in takewhile(lambda piece: len(set(piece)) == 1, pieces))
        # "Anna-Lena" and "Anna-Maria" are not a group called "Anna".
        if len(members) > 1 and not group.isalpha():
            for each in members:
                each.sender = replace(each.sender, name=each.sender.name.removeprefix(f"{group}-"))


def canvas_bundles(entries: list[Entry]) -> list[Bundle]:
    matches = [(entry, match) for entry in entries if (match := _CANVAS.fullmatch(entry.parts[-1]))]
    attachments = [match["attachment"] for _, match in matches if match["attachment"]]
    users = {(match["user"], match["name"]) for _, match in matches if match["user"]}
    # Names like anna_2027_01_work.ipynb fit the pattern by chance.
    in_one_folder = len({entry.parts[:-1] for entry, _ in matches}) == 1
    if not in_one_folder or len(set(attachments)) < len(attachments) or len(dict(users)) < len(users):
        return []
    bundles: dict[str, Bundle] = {}
    for entry, match in matches:
        sender = Sender(
            "canvas", match["user"] or match["hidden"], match["name"] or "anon", anonymous=not match["user"]
        )
        bundle = bundles.setdefault(sender.key, Bundle(sender))
        bundle.files.append((match["file"] or match["typed"], entry))
        bundle.late |= bool(match["late"] or match["also_late"])
        if match["attachment"] and not bundle.reply_to.endswith(".ipynb"):
            bundle.reply_to = entry.parts[-1]
    return list(bundles.values())


def attachment_id(reply_to: str) -> str:
    """It stays the same when Canvas reveals who an anonymous student is."""
    match = _CANVAS.fullmatch(reply_to)
    return match["attachment"] if match else ""
