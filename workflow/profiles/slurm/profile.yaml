# The rules state their threads, memory and run time. docs/cluster.md says what to add here.
executor: slurm
jobs: 32
# Seconds to wait for a node's output to show on a shared file system.
latency-wait: 60
