#!/usr/bin/env bash
# What pip adds to the environment of tadflow.yaml. `./run` and `--sdm conda` both call it.
set -euo pipefail

bash "$TADFLOW_SOURCE/envs/install_xtb.sh"
python -m pip install --quiet --editable "${TADFLOW_SOURCE}[test]"
