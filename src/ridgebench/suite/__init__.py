"""What the workflow runs: datasets, experiments, checks, tables and figures."""
