"""Extension for Scikit-learn: the UXL Foundation's estimators on oneDAL."""

from types import SimpleNamespace
from typing import Any

from ..catalog import Peer


def load() -> Any:
    from sklearnex import linear_model, svm

    return SimpleNamespace(estimators=SimpleNamespace(**{**vars(linear_model), **vars(svm)}))


PEER = Peer("scikit-learn-intelex", load, pip=["scikit-learn-intelex==2026.2.0"])
