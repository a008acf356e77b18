#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. Its python3 may be too old, so uv provides the interpreter.
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"

if ! python3 -m pip --version > /dev/null 2>&1 || ! python3 -c 'import ctypes; ctypes.CDLL("libseccomp.so.2")'; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes python3-pip libseccomp2
fi

python3 -m pip install --quiet --upgrade --target "$root/uv" uv
uv="$root/uv/bin/uv"
export UV_PYTHON_INSTALL_DIR="$root/python" UV_NO_CACHE=1
"$uv" venv --clear --no-project --python "$(cat "$root/source/python-version")" "$root/venv"
"$uv" pip install --compile-bytecode --python "$root/venv/bin/python" --requirements "$root/source/requirements.txt"
