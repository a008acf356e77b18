"""What platforms/nbgrader/ relies on inside nbgrader. A failure here names the patch to look at after an upgrade."""

import json
import sys

from support import run

# In a process of its own, since other tests patch nbgrader in this one.
DESCRIBE = """
import inspect, json, pkgutil, sys
found = {name: pkgutil.resolve_name("nbgrader." + name) for name in sys.argv[1:]}
functions = {name: getattr(each, "fget", each) for name, each in found.items()}
print(json.dumps({name: list(inspect.signature(each).parameters) for name, each in functions.items()}))
"""
PATCHED = {
    "converters:Autograde.start": ["self"],
    "converters:GenerateAssignment.start": ["self"],
    "converters:GenerateFeedback.start": ["self"],
    "exchange.default:ExchangeCollect.start": ["self"],
    "exchange.default:ExchangeReleaseAssignment.start": ["self"],
    "exchange.default:ExchangeReleaseFeedback.start": ["self"],
    "apps:ExportApp.init_plugin": ["self"],
    "apps.api:NbGraderAPI.get_submitted_timestamp": ["self", "assignment_id", "student_id"],
    "apps.api:NbGraderAPI.get_autograded_students": ["self", "assignment_id"],
    "server_extensions.formgrader.base:BaseHandler.render": ["self", "name", "ns"],
    "server_extensions.formgrader.base:BaseHandler.exporter": ["self"],
    "server_extensions.formgrader.apihandlers:AssignmentHandler.put": ["self", "assignment_id"],
}


def test_the_patched_methods_keep_their_signatures(tmp_path):
    assert json.loads(run([sys.executable, "-c", DESCRIBE, *PATCHED], tmp_path).stdout) == PATCHED


def test_the_tables_have_the_version_that_our_sql_was_written_for():
    from alembic.script import ScriptDirectory
    from nbgrader.dbutil import ALEMBIC_DIR

    assert ScriptDirectory(ALEMBIC_DIR).get_current_head() == "e43177bfe90b"
