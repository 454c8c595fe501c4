#!/usr/bin/env bash
set -euo pipefail

bash "$TADFLOW_SOURCE/envs/install_xtb.sh"
python -m pip install --quiet --editable "$TADFLOW_SOURCE" 'tensorflow[and-cuda]'
