"""scikit-learn estimators, fitted by this library's solvers."""

import lazy_loader

# The names are listed in __init__.pyi; each module loads on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
