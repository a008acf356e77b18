"""The failures that clusterlab expects, each with a one-line cause."""


class UserError(Exception):
    """The command cannot do its job. The text says why, and what to do."""


class Unreadable(Exception):
    """One hand-in cannot be graded, and needs the teacher's attention."""


class GraderFault(Exception):
    """A check or the machine failed. No student loses marks for it."""
