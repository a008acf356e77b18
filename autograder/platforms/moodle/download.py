"""Whose files are which, in a download from Moodle."""

import re
from collections import defaultdict
from itertools import takewhile

from msgspec.structs import replace

from autograder.model.names import name_key
from autograder.model.people import Route, Sender
from autograder.platforms.downloads.bundles import Bundle
from autograder.platforms.downloads.entries import Entry

_MOODLE = re.compile(r"([^_]*)_(?:(\d+)_|_)?assign(?:submission|feedback)_([a-z]+)(?:_(.*))?", re.DOTALL)
_BLIND = {"participant", "teilnehmerin", "teilnehmer"}


def moodle_bundles(entries: list[Entry]) -> list[Bundle]:
    bundles: dict[tuple[str, str], Bundle] = {}
    for entry in entries:
        matches = ((depth, match) for depth, part in enumerate(entry.parts) if (match := _MOODLE.fullmatch(part)))
        for depth, match in matches:
            name, number, plugin, file = match.groups("")
            sender = Sender(Route.MOODLE, number, name, anonymous=name_key(name) in _BLIND)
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
