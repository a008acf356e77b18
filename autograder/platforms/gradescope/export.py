"""Gradescope's *Export Submissions*: a folder for each submission, and one file that names and times them all."""

from collections import defaultdict

from autograder.intake.hand_in import parse_timestamp
from autograder.model.errors import UserError
from autograder.model.people import Route, Sender
from autograder.platforms.downloads.bundles import Bundle
from autograder.platforms.downloads.entries import Download, Entry

METADATA = "submission_metadata.yml"


def gradescope_bundles(download: Download) -> list[Bundle]:
    """Each member of a group gets the group's files."""
    found = [entry for entry in download.entries if entry.parts[-1] == METADATA]
    metadata = min(found, key=lambda entry: len(entry.parts), default=None)
    if metadata is None:
        return []
    depth = len(metadata.parts) - 1
    folders: dict[str, list[tuple[str, Entry]]] = defaultdict(list)
    for entry in download.entries:
        if entry.parts[:depth] == metadata.parts[:depth] and len(entry.parts) > depth + 1:
            folders[entry.parts[depth]].append(("/".join(entry.parts[depth + 1 :]), entry))
    if not any(folder.removeprefix("submission_").isdecimal() for folder in folders):
        return []

    import yaml

    try:
        # This loader makes nothing but text, lists and mappings, whatever tags Ruby has written.
        submissions = yaml.load(download.read([(METADATA, metadata)]).files[METADATA], yaml.CBaseLoader)
        return [
            Bundle(
                _sender(submitter),
                folders[folder],
                time=parse_timestamp(submission[":created_at"]),
                upload=int(folder.removeprefix("submission_")),
            )
            for folder, submission in submissions.items()
            for submitter in submission[":submitters"]
            if folder in folders
        ]
    except (yaml.YAMLError, LookupError, TypeError, ValueError, AttributeError) as error:
        cause = f"{type(error).__name__}: {str(error).partition('\n')[0]}"
        raise UserError(f"{METADATA} in {download.name} cannot be read ({cause}). Export it again.") from None


def _sender(submitter: dict[str, str]) -> Sender:
    email = submitter.get(":email", "")
    return Sender(Route.GRADESCOPE, submitter.get(":sid") or email or submitter[":name"], submitter[":name"], email)
