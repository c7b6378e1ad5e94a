"""The kernel support vector machine's dual problem."""
