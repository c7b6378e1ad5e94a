"""Count the checks, and say in a few lines how a run came out."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ridgebench.suite.checks.reference import DIFFERENCES
from ridgebench.suite.tsv import Row

CHECK_COLUMNS = (
    *("tutorial", "experiment", "check", "kind", "published", "ours", "status"),
    *("expected", "low", "high", "miss", "place", "note"),
    *("tolerance", "entry", "row", "column", "cell"),
)
STATUSES = ("failed", "reproduced", *DIFFERENCES, "not_run")
# Our own and a peer's values are kept apart from the published ones in every count.
GROUPS = {
    "Published numbers": ("exact", "interval"),
    "Published claims": ("claim",),
    "A peer's values": ("peer",),
    "Our pinned values": ("pinned",),
}
WORST_SHOWN = 10
EDITED = "it was edited after it was computed. Delete it, and the next run computes it again"


def has_failed(rows: Iterable[Row]) -> bool:
    return any(row["status"] == "failed" for row in rows)


def file_failure(paper: str, experiment: str, file: object, cause: str) -> Row:
    """Return a failed row for a file that cannot be trusted, whatever its numbers say."""
    names = {"tutorial": paper, "experiment": experiment, "check": str(file)}
    return names | {"kind": "file", "status": "failed", "note": cause}


def advise(rows: Iterable[Row], advice: str) -> None:
    """End the note of each failed row with `advice`."""
    for row in rows:
        if row["status"] == "failed":
            row["note"] = f"{row['note']}. {advice}" if row["note"] else advice


def count(rows: Iterable[Row], kinds: Sequence[str] = ()) -> str:
    """Return, say, "12 reproduced, 1 erratum" for the rows of these kinds, or for all."""
    counts = Counter(row["status"] for row in rows if not kinds or row["kind"] in kinds)
    return ", ".join(f"{counts[status]} {status}" for status in STATUSES if counts[status])


def worst(rows: Iterable[Row]) -> list[Row]:
    """Return the failed rows: those without a result first, then by how far they miss."""
    failed = [row for row in rows if row["status"] == "failed"]
    return sorted(failed, key=lambda row: -float(row.get("miss") or "inf"))


def reasons_not_run(rows: Iterable[Row]) -> Counter[str]:
    return Counter(row["note"] for row in rows if row["status"] == "not_run")


def headline(rows: Sequence[Row], missing: Sequence[str]) -> str:
    """Return the verdict in a sentence, given the required datasets that are `missing`."""
    not_run = reasons_not_run(rows).total()
    text = f"{len(worst(rows)) or 'None'} of {len(rows)} checks failed"
    text += f", and {not_run} were not run." if not_run else "."
    return f"Failed for want of required data: {', '.join(missing)}. {text}" if missing else text


def describe(row: Row) -> str:
    if row["kind"] == "file":
        return f"{row['status']} {row['check']}: {row['note']}"
    name = "/".join((row["tutorial"], row["experiment"], row["check"]))
    facts = f"ours {row.get('ours') or 'missing'}, expected {row.get('expected') or 'true'}"
    if row.get("low") and row["kind"] == "interval":
        facts += f", our interval {float(row['low']):.6g} to {float(row['high']):.6g}"
    elif row.get("tolerance"):
        facts += f" ± {row['tolerance']}"
    note = f" ({row['note']})" if row.get("note") else ""
    return f"{row['status']} {name}: {facts}{note}"


def closing_lines(rows: Sequence[Row]) -> list[str]:
    lines = [f"{title}: {text}" for title, kinds in GROUPS.items() if (text := count(rows, kinds))]
    lines += [f"NOT RUN, {n} checks. {reason}" for reason, n in reasons_not_run(rows).items()]
    if failed := worst(rows):
        lines.append(f"FAILED, {len(failed)} of {len(rows)} checks. The worst:")
        shown = failed[:WORST_SHOWN]
        notes = Counter(row["note"] for row in shown if row["note"] and row["kind"] != "file")
        shared = [note for note, times in notes.items() if times > 1]
        lines += [f"  {describe(r | {'note': ''} if r['note'] in shared else r)}" for r in shown]
        lines += shared
    return lines
