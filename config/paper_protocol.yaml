# The ESIN paper's chemistry, with MOPAC in place of Gaussian. It takes hours a molecule.
conformer:
  method: crest
  crest_level: gfn1
  crest_mode: full
vibrations:
  method: force
