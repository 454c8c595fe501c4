#!/usr/bin/env bash
# Kill one run at five random moments and interrupt it once. It must keep all that it had finished,
# leave nothing behind, and end with an undisturbed run's table.     ./run tests/system/resume.sh
set -euo pipefail -m
molecules=$(cd "$(dirname "$0")" && pwd)/molecules.smi
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT
mkdir scratch
export TMPDIR=$PWD/scratch
predict() { exec tadflow predict "$molecules" --cores 2 --workdir "$1"; }
entries() { find killed -name '[0-9a-f]*.npz' -printf '%p %T@\n' | sort; }

(predict undisturbed) >/dev/null 2>&1
mkdir killed
for signal in KILL KILL KILL INT KILL KILL; do
    before=$(entries | wc -l)
    predict killed >/dev/null 2>&1 &
    # Wait for new work, so that the moment falls among the calculations on any machine.
    while (($(entries | wc -l) == before)); do sleep 0.1; done
    sleep "0.$((RANDOM % 10))"
    kill "-$signal" -- "-$!"
    wait || true
    sleep 1
    if pgrep -f "$PWD/killed"; then echo "processes survived $signal" && exit 1; fi
    entries >>finished
    echo "$signal with $(entries | wc -l) cache entries"
done
(predict killed) >/dev/null 2>&1

diff {undisturbed,killed}/results/plqy_predictions.csv
[[ -z $(sort -u finished | comm -23 - <(entries)) ]] || { echo "finished work was redone" && exit 1; }
[[ -z $(find scratch -name 'tadflow-*') ]] || { echo "scratch folders were left" && exit 1; }
echo "resumed six times to the same table"
