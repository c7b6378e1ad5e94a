"""scikit-learn: Pedregosa et al., JMLR 12, 2011."""

from types import SimpleNamespace
from typing import Any

from ..catalog import Peer


def load() -> Any:
    """Gather the estimators in one place, as ridgebench does, so that one entry serves both."""
    from sklearn import kernel_ridge, linear_model, svm

    estimators = SimpleNamespace(**{**vars(linear_model), **vars(svm), **vars(kernel_ridge)})
    return SimpleNamespace(estimators=estimators)


PEER = Peer("scikit-learn", load, pip=["scikit-learn==1.9.1"])
