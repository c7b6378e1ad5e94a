"""Judge the runs of a job and lay them out as table rows, one for each interface and peer."""

from typing import Any

import numpy as np
from scipy import sparse

from ..catalog import OURS, Data, Verdict
from .race import Job, Run

Row = dict[str, Any]

_MEASURES = ["seconds", "min_seconds", "max_seconds", "repeats", "peak_mb"]
COLUMNS = [
    *["job", "peer", "setting", "speedup", "target", "status", "note"],
    *(f"{side}_{measure}" for side in ("ours", "peer") for measure in _MEASURES),
    *["data_mb", "memory_target", "size", "size_label"],
    *["ours_versions", "peer_versions", "machine"],
]


def rows_of(job: Job, data: dict[str, Any], runs: list[Run]) -> list[Row]:
    """Compare each of our runs with each peer at its fastest agreeing setting."""
    rows = []
    peers = dict.fromkeys(run.entry.peer for run in runs if run.entry.peer != OURS)
    for ours in (run for run in runs if run.entry.peer == OURS):
        common = {
            "job": f"{job.name}/{ours.entry.variant}",
            "target": job.case.target,
            "data_mb": sum(map(_bytes, data.values())) / 1e6,
            "memory_target": job.case.memory_target,
            "size": job.case.size,
            "size_label": job.task.size_label if job.case.size else None,
            **_measures("ours", ours),
        }
        for peer in peers:
            settings = [_compare(job, data, ours, run) for run in runs if run.entry.peer == peer]
            best = min(settings, key=lambda row: row.get("speedup", np.inf))
            rows.append(common | best)
    return rows


def _compare(job: Job, data: dict[str, Any], ours: Run, peer: Run) -> Row:
    row = {"peer": peer.entry.peer, "setting": peer.entry.variant, **_measures("peer", peer)}
    if not data:
        return row | {"status": "not_run", "note": ours.reason}
    if ours.reason:
        return row | {"status": "failed", "note": ours.reason}
    if peer.reason:
        return row | {"status": "not_run", "note": peer.reason}
    try:
        verdict = job.task.judge(Data(**data), ours.answer, peer.answer)
    except (ValueError, TypeError, IndexError) as error:
        verdict = Verdict(False, f"an answer has the wrong form: {error}")
    if not verdict.agrees:
        return row | {"status": "disagree", "note": verdict.evidence}
    speedup = peer.seconds / ours.seconds
    return row | {"status": "agree", "note": verdict.evidence, "speedup": speedup}


def _measures(side: str, run: Run) -> Row:
    row: Row = {f"{side}_versions": run.versions}
    if not run.reason:
        peak = None if run.peak_bytes is None else run.peak_bytes / 1e6
        values = run.seconds, min(run.samples), max(run.samples), len(run.samples), peak
        row |= {f"{side}_{name}": value for name, value in zip(_MEASURES, values, strict=True)}
    return row


def _bytes(value: Any) -> int:
    if sparse.issparse(value):
        return value.data.nbytes + value.indices.nbytes + value.indptr.nbytes
    return getattr(value, "nbytes", 0)
