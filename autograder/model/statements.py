"""Finds definitions and statements in code that may not parse."""

import re

DEFINITION = re.compile(r"^[ \t]*+def[ \t]++(\w+)", re.MULTILINE)
STATEMENT_START = re.compile(r"^(?=[^\s#)\]}])(?!(?:else|elif|except|finally)\b)", re.MULTILINE)
