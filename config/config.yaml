# Every key, at its default. Paths are relative to the folder in which the workflow runs.

# The candidates: CSV, TSV, Excel, .smi, SDF or MOL. Empty: the examples in config/molecules.csv.
molecules:
# The ranges to rank by, such as {emission_nm: "450:470", fwhm_nm: ":30"}. They add to, or replace,
# {delta_est_ev: ":0.2", plqy_percent: "80:"}. Keep the quotes: YAML reads 20:30 as a time of day.
want:
# Take the coordinates of a 3D SDF or MOL file as they are, instead of searching.
use_input_geometry: false
# A model folder written by training. Empty: the shipped model.
model:
# Per-molecule results. Any number of runs may share one cache.
cache: cache
# Forget the molecules that failed, and try them again.
retry_failed: false
# How many of the best candidates get orbitals, modes and a 3D view in the report.
report_details: 300
# Published measurements, for the report's precedents: a folder that holds the public tables, or
# `download`. Empty: no precedents.
public_tables:
# Fit networks on a GPU: install its libraries, ask the cluster for one, and use it.
gpu: false
# The methods that `evaluation` compares, such as [ensemble, paper-transformer]. Empty: all.
evaluated_methods: []
# It compares them on all emitters, and on so many: the ESIN paper had 939.
evaluated_sizes: [335, 939]
# The series for which results/attention.png plots variance against PLQY: aryl triazines.
series_core_smarts: c1ccc(cc1)-c1ncncn1

conformer:
  # fast: seeded search with GFN-FF, ranked at GFN1. crest: the CREST program; hours at gfn1.
  method: fast
  seed: 0
  # Multiplies the seeds, rotamers and compared conformers of the fast search: for floppy molecules.
  effort: 1
  # gfn1, as in the ESIN paper, or gfnff. The best conformers are optimised at GFN1 either way.
  crest_level: gfn1
  # full, quick, squick or mquick.
  crest_mode: full

vibrations:
  # fast: a Hessian inferred from about 10 PM7 gradients. force: MOPAC's own, from 6N.
  method: fast

training:
  # A table of your own measurements: smiles, any measured targets, and optionally medium and group.
  labels:
  # Without labels: train on the public measurements of these sources. With labels: learn on top
  # of the shipped model, which has seen them.
  public_data: true
  sources: [firefly, deep4chem, bu_peng, tadf_design]
  # Folders that hold the public tables. Empty: download them.
  deep4chem_folder:
  firefly_folder:
  # default: every measured target. esin: small ESINs, for PLQY alone. paper: one ESIN, as published.
  preset: default
  # fingerprint, fc_attention or transformer.
  variant: fc_attention
  seed: 0
  # Of the five-fold cross-validation.
  repeats: 1

# `tadflow funnel`: enumerate, screen, shortlist, then quantum chemistry.
funnel:
  # Empty: config/donors.csv and config/acceptors.csv.
  donors:
  acceptors:
  # A file of molecules to screen, instead of the enumerated ones.
  library:
  shortlist_size: 20

# The models of ΔEst, oscillator strength and angle.
properties:
  # A folder written by the rule train_properties. Empty: the shipped models.
  model:
  # A label table, or a folder with smis.txt and .dat files. Empty: download Bu and Peng's.
  labels:
  # How many random labelled molecules get quantum chemistry, to train the correction.
  physics_sample: 1200
  folds: 10
  # Full-batch steps of the published MLP, and how many of its folds are run.
  published_steps: 4000
  published_folds_run: 10
  # A folder of Gaussian or ORCA outputs, for results/imported_labels.csv.
  qc_outputs:
  # The solvent of results/b3lyp_labels.csv, or `gas`. Bu and Peng's labels match toluene.
  b3lyp_solvent: toluene

jobs:
  # The work in one batch. Batches grow beyond it rather than number more than 700.
  batch_core_minutes: 20
  # The most time that a cluster job asks for. A job that runs out of it resumes in its next try.
  longest_hours: 24
  # A stage may take this many times its expected time on a molecule, and at least the minimum.
  time_limit_factor: 20
  time_limit_minimum_s: 120
