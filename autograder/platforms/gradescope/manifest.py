"""`bundle.json`: what the teacher's machine tells the one on Gradescope. It holds the seed."""

from pathlib import Path

import msgspec

from autograder.judge.job import Job

FILE = "bundle.json"


class Manifest(msgspec.Struct):
    job: Job
    details: str
    """Gradescope's name for when students see failing inputs."""

    def encode(self) -> bytes:
        """The file's content."""
        return msgspec.json.encode(self, enc_hook=Path.as_posix)

    @classmethod
    def decode(cls, content: bytes) -> Manifest:
        """The reverse of `encode`."""
        return msgspec.json.decode(content, type=cls, dec_hook=lambda kind, text: kind(text))
