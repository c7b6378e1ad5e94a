# The environment that `make` builds, for conda users. Create it from this folder.
name: ridgebench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  # Snakemake is not on conda-forge, and one list of pins keeps both environments the same.
  - pip:
      - -r requirements.txt
      - -e .[workflow,dev]
