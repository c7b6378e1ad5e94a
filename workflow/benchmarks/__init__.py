"""Time ridgebench beside its peers.

`harness` and `__main__` run in the workflow's Python. The rest also runs inside the peers'
environments, the oldest of which is Python 3.6 with NumPy 1.19.
"""
