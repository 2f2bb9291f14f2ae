#!/bin/sh
# Gradescope runs this once, to build the autograder. Make a wheel in a clone of Arena: pip wheel --no-deps .
# Put it beside this file, run `arena pack` on the contest's folder, and upload gradescope.zip.
set -eu

set -- /autograder/source/takeaway_arena-*.whl
if [ $# != 1 ] || [ ! -f "$1" ]; then
    echo "The zip must hold exactly one wheel of Arena. Make it in a clone of Arena: pip wheel --no-deps ." >&2
    exit 1
fi

export DEBIAN_FRONTEND=noninteractive
apt-get update -qq
apt-get install -qq --no-install-recommends python3-pip libseccomp2
# For entries in C, C++, Java and JavaScript. Leave out what your class does not use.
apt-get install -qq --no-install-recommends gcc g++ libc6-dev default-jdk-headless nodejs

# The image's Python is too old for Arena, and Gradescope itself needs it as it is. So Arena gets one of its own.
python3 -m pip install --quiet --target /opt/arena/uv uv
export UV_PYTHON_INSTALL_DIR=/opt/arena/python
/opt/arena/uv/bin/uv venv --python 3.12 /opt/arena/venv
/opt/arena/uv/bin/uv pip install --compile-bytecode --python /opt/arena/venv "$1"

/opt/arena/venv/bin/arena check random --config /autograder/source/practice.yaml --workers 1
