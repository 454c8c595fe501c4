# Python dependencies are stated in pyproject.toml, and installed by tadflow.post-deploy.sh.
# `./run` takes the conda packages from here.
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - crest=3.0.2
  # For install_xtb.sh.
  - xtb=6.7.1
  - gcc
  - pkg-config
  # The stand-alone program serves only as the reference, in tests and benchmarks.
  - mopac=23.2.5
