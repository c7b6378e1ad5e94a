"""Greedy forward selection of ridge features, by exact leave-one-out error."""

from ridgebench.solvers.greedy.selection import ForwardSelection

__all__ = ["ForwardSelection"]
