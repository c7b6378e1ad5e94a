"""adelie: Yang and Hastie, 2024."""

from typing import Any

from ..catalog import Peer


def load() -> Any:
    import adelie

    return adelie


PEER = Peer("adelie", load, pip=["adelie==1.1.52", "numpy<2"])
