"""Least-squares ranking, reduced to ridge regression. No list of all pairs is ever formed."""
