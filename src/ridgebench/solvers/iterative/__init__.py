"""Ridge regression and ranking by SciPy's Krylov solvers, from products with the data alone."""
