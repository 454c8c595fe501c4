# For the rules that fit networks, under `--sdm conda` with the setting `gpu`.
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - xtb=6.7.1
  - gcc
  - pkg-config
