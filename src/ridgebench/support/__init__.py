"""What every layer needs: array types, argument checks, memory limits, threads and files."""
