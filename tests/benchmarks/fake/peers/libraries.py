from workflow.benchmarks.catalog import OURS, Peer


def broken():
    raise ImportError("no such library")


PEERS = [
    *(Peer(name, lambda: None) for name in (OURS, "honest", "wrong")),
    Peer("absent", lambda: None, pip=["a-package-that-is-never-asked-for==1"]),
    Peer("broken", broken),
]
