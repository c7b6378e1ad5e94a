usage:
  mandatory-flags:
    desc: The package must be installed beside Snakemake, with its `workflow` extra.
  software-stack-deployment:
    conda: false
    apptainer: false
  report: true
