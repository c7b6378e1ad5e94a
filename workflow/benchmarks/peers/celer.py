"""celer: Massias, Gramfort and Salmon, ICML 2018."""

from types import SimpleNamespace
from typing import Any

from ..catalog import Peer


def load() -> Any:
    import celer

    return SimpleNamespace(estimators=celer)


# Its cross-validated estimators pass an argument that later scikit-learn releases have dropped.
PEER = Peer("celer", load, pip=["celer==0.7.4", "scikit-learn==1.6.1"])
