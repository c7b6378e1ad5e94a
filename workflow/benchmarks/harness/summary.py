"""From the rows to ratios against the fastest agreeing peer, as text and as Markdown."""

import pandas as pd

from ..catalog import OURS


def against_fastest(rows: pd.DataFrame) -> pd.DataFrame:
    """Keep one row a job, with its `outcome`: met, missed, loss or no ratio."""
    order = {job: place for place, job in enumerate(rows.job.unique())}
    best = rows.sort_values("speedup", kind="stable").drop_duplicates("job")
    best = best.sort_values("job", key=lambda jobs: jobs.map(order))
    outcomes = [
        (best.speedup >= best.target, "met"),
        (best.speedup >= 1, "missed"),
        (best.speedup < 1, "loss"),
    ]
    return best.assign(outcome=pd.Series("no ratio", best.index).case_when(outcomes))


def duration(seconds: float) -> str:
    if pd.isna(seconds):
        return "–"
    unit, scale = (
        ("s", 1) if seconds >= 0.9995 else ("ms", 1e3) if seconds >= 9.995e-4 else ("µs", 1e6)
    )
    return f"{seconds * scale:.3g} {unit}"


def ratio(speedup: float) -> str:
    if pd.isna(speedup):
        return "–"
    return f"{speedup:.{2 if speedup < 3 else 1 if speedup < 100 else 0}f}×"


def lines(rows: pd.DataFrame) -> list[str]:
    """One line a job for the terminal, and one more for each row that does not count."""
    found = []
    for best in against_fastest(rows).itertuples():
        memory = "" if pd.isna(best.ours_peak_mb) else f"{best.ours_peak_mb:.0f} MB"
        found.append(
            f"{best.job:<58} {ratio(best.speedup):>7} of {best.target:<3g} {best.outcome:<8} "
            f"{duration(best.ours_seconds):>8} {memory:>8} | "
            f"{duration(best.peer_seconds):>8} {best.peer}"
        )
        for row in rows[(rows.job == best.job) & (rows.status != "agree")].itertuples():
            found.append(f"    {row.status} ({row.peer}): {row.note}")
    return found


def tally(rows: pd.DataFrame) -> str:
    counts = against_fastest(rows).outcome.value_counts()
    return (
        f"Of {counts.sum()} jobs, {counts.get('met', 0)} meet their target, "
        f"{counts.get('missed', 0)} are faster but miss it, {counts.get('loss', 0)} are slower "
        f"than a peer and {counts.get('no ratio', 0)} have no ratio."
    )


def faults(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows in which our call failed or the answers differ."""
    return rows[rows.status.isin(["failed", "disagree"])]


def markdown(rows: pd.DataFrame) -> str:
    best = against_fastest(rows)
    short = best[best.outcome.isin(["missed", "loss"])].sort_values("speedup")
    peers = rows.dropna(subset="peer_seconds").drop_duplicates("peer")
    ours = rows.dropna(subset="ours_seconds").head(1)
    versions = pd.DataFrame(
        {
            "Library": [*[OURS] * len(ours), *peers.peer],
            "Environment": [*ours.ours_versions, *peers.peer_versions],
        }
    )
    sections = {
        "Headline jobs": _ratios(best[best.target > 2]),
        "Losses and missed targets": _ratios(short),
        "Memory": _memory(best.dropna(subset=["memory_target", "ours_peak_mb"])),
        "All jobs": _ratios(best),
        "Not counted": _not_counted(rows[rows.status != "agree"]),
        "Versions": versions,
    }
    parts = [f"Measured on: {rows.machine.iloc[0]}.", tally(rows)]
    parts += [f"## {title}\n\n{_table(part)}" for title, part in sections.items() if len(part)]
    return "\n\n".join(parts) + "\n"


def _ratios(best: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Job": best.job,
            "Ours": best.ours_seconds.map(duration),
            "Fastest peer": best.peer.where(best.speedup.notna(), "–"),
            "Its time": best.peer_seconds.where(best.speedup.notna()).map(duration),
            "Speed-up": best.speedup.map(ratio),
            "Target": best.target.map("{:g}×".format),
            "Outcome": best.outcome.replace({"loss": "**loss**", "missed": "**missed**"}),
        }
    )


def _memory(best: pd.DataFrame) -> pd.DataFrame:
    share = best.ours_peak_mb / best.data_mb
    return pd.DataFrame(
        {
            "Job": best.job,
            "Data": best.data_mb.map("{:,.0f} MB".format),
            "Ours on top": best.ours_peak_mb.map("{:,.0f} MB".format),
            "Peer on top": best.peer_peak_mb.map("{:,.0f} MB".format, na_action="ignore"),
            "Ours ÷ data": share.map(ratio),
            "Target": best.memory_target.map("at most {:g}×".format),
            "Outcome": (share <= best.memory_target).map({True: "met", False: "**missed**"}),
        }
    )


def _not_counted(rows: pd.DataFrame) -> pd.DataFrame:
    def name(jobs: pd.Series) -> str:
        return ", ".join(jobs) if len(jobs) <= 3 else f"{jobs.iloc[0]} and {len(jobs) - 1} more"

    grouped = rows.groupby(["peer", "status", "note"], sort=False).job.agg(name).reset_index()
    return grouped.set_axis(["Peer", "Status", "Reason", "Jobs"], axis=1)


def _table(frame: pd.DataFrame) -> str:
    # Reasons quote other programs' messages, which must stay text.
    cells = frame.astype(object).fillna("–").replace(r"([|<\\\[`])", r"\\\1", regex=True)
    rows = [list(frame.columns), ["---"] * frame.shape[1], *cells.to_numpy().tolist()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
