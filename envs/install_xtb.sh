#!/usr/bin/env bash
# Compile xtb-python, which has no wheel past Python 3.11, into the active environment.
# It needs a C compiler, pkg-config, and the library libxtb where pkg-config finds it.
set -euo pipefail

# Later releases of the two pinned tools refuse its layout, and it omits to ask for setuptools.
python -m pip install --quiet meson-python==0.12.1 pyproject-metadata==0.7.1 cffi ninja setuptools wheel
# A cached build could belong to another libxtb.
python -m pip install --quiet --no-build-isolation --no-cache-dir xtb==22.1
