#!/usr/bin/env bash
set -euo pipefail

bash "$TADFLOW_SOURCE/envs/tadflow.post-deploy.sh"
python -m pip install --quiet 'tensorflow[and-cuda]'
