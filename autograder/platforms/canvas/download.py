"""Whose files are which, in a download from Canvas."""

import re

from autograder.model.people import Route, Sender
from autograder.platforms.downloads.bundles import Bundle
from autograder.platforms.downloads.entries import Entry

_CANVAS = re.compile(
    r"(?:(?P<late>LATE_)?anon_(?P<hidden>[A-Za-z0-9]+)|(?P<name>[^A-Z ]*?)(?P<also_late>_LATE)?_(?P<user>\d+))"
    r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))",
    re.DOTALL,
)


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
            Route.CANVAS, match["user"] or match["hidden"], match["name"] or "anon", anonymous=not match["user"]
        )
        bundle = bundles.setdefault(sender.key, Bundle(sender, upload=0))
        bundle.files.append((match["file"] or match["typed"], entry))
        bundle.upload = max(bundle.upload or 0, int(match["attachment"] or 0))
        bundle.late |= bool(match["late"] or match["also_late"])
        if match["attachment"] and not bundle.reply_to.endswith(".ipynb"):
            bundle.reply_to = entry.parts[-1]
    return list(bundles.values())
