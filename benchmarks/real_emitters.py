"""ΔEst of both tiers on 310 random emitters of TADF-Design, to which nothing is fitted.

./run python benchmarks/real_emitters.py EMITTERS_CSV WORKDIR
"""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import tadflow
from tadflow.paths import WORKFLOW

TARGET = "results/property_predictions.csv"

emitters, workdir = pd.read_csv(sys.argv[1]), Path(sys.argv[2])
drawn = emitters.iloc[np.random.default_rng(0).permutation(len(emitters))[:310]]
workdir.mkdir(parents=True, exist_ok=True)
drawn[["SMILES", "S1", "Est"]].to_csv(workdir / "drawn.csv", index=False)
command = ["snakemake", "--snakefile", WORKFLOW / "Snakefile", "--cores", "all", TARGET]
subprocess.run([*command, "--quiet", "--config", "molecules=drawn.csv"], cwd=workdir, check=True)

table = pd.read_csv(workdir / TARGET)
table["screen"] = tadflow.screen(workdir / "drawn.csv")["delta_est_ev"]
table = table.query("status == 'ok'").assign(median=emitters["Est"].median())
print(f"{len(table)} emitters")
for name in ("delta_est_ev", "screen", "median"):
    errors_ev = table[name] - table["Est"]
    rank = table[name].corr(table["Est"], "spearman") if name != "median" else 0
    print(
        f"{name}: MAE {errors_ev.abs().mean():.3f}, bias {errors_ev.mean():+.3f} eV, ρ {rank:.2f}"
    )
offsets_ev = table["S1"] - table["ci_s1_ev"]
print(f"ci_s1_ev: r {table['ci_s1_ev'].corr(table['S1']):.2f}, low by {offsets_ev.mean():.2f} eV")
