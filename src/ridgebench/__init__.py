"""Regularized learning with fast, exact cross-validation."""
