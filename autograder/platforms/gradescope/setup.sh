#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. Its python3 is too old, so uv provides the teacher's version.
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"
# Without Landlock, student code runs as another user, who must be able to read Python and the libraries.
umask 022
chmod o+x "$root"

if ! python3 -m pip --version > /dev/null 2>&1 || ! python3 -c 'import ctypes; ctypes.CDLL("libseccomp.so.2")'; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes python3-pip libseccomp2
fi

python3 -m pip install --quiet --upgrade --target "$root/uv" uv
uv="$root/uv/bin/uv"
export UV_PYTHON_INSTALL_DIR="$root/python" UV_NO_CACHE=1
"$uv" venv --clear --no-project --python "$(cat "$root/source/python-version")" "$root/venv"
"$uv" pip install --compile-bytecode --python "$root/venv/bin/python" --requirements "$root/source/requirements.txt"

# A Python or a library that does not suit the engine fails the build, and not the first submission.
PYTHONPATH="$root/source/engine" "$root/venv/bin/python" -P -c \
    'import autograder.platforms.gradescope.run, autograder.judge.judge, autograder.sandbox.template'
