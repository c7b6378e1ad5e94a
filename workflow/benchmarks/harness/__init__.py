"""Install the peers, run the jobs and report."""
