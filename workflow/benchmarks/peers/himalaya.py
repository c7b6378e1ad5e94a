"""himalaya: Dupré la Tour et al., NeuroImage 264, 2022."""

from typing import Any

from ..catalog import Peer


def load() -> Any:
    import himalaya

    return himalaya


# It imports `packaging` without declaring it.
PEER = Peer("himalaya", load, pip=["himalaya==0.4.11", "packaging"])
