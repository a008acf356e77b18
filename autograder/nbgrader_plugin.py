"""The two classes that a course's settings name. Both only refuse to grade when clusterlab is not connected."""

from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.converters import NbGraderException
from nbgrader.preprocessors import NbGraderPreprocessor

_NOT_CONNECTED = "nbgrader_config.py must run, and call autograder.nbgrader_link.connect. See docs/jupyterlab.md."


class Engine(NbGraderPreprocessor):
    """Marks a course as clusterlab's. It runs only if the handover is missing, and then refuses to grade."""

    def preprocess(self, nb: Any, resources: Any) -> Any:
        raise NbGraderException(_NOT_CONNECTED)


class Refusal(Exporter):
    """Named in nbgrader_config.json, which nbgrader still reads when a syntax error keeps `connect` from running."""

    def __init__(self, parent: Any, **_: Any) -> None:
        parent.log.error(_NOT_CONNECTED)
        raise NbGraderException(_NOT_CONNECTED)
