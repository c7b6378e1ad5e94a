"""File readers (`reader`), folds (`cross_validation`) and one-vs-all labels (`multiclass`)."""

import lazy_loader

# The readers load numba, which the other two do not need.
__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, submodules=["cross_validation", "multiclass", "reader"]
)
