"""Refuse a job that cannot fit in memory before it starts, and pause the garbage collector."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

import psutil

# Smaller jobs are not worth the system calls.
_ALWAYS_FITS = 2**26
_OWN_GROUPS = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")


def available_bytes() -> int:
    """Return what this process may still allocate, under its own, its job's and its group's cap."""
    process = psutil.Process()
    used = process.memory_info()
    limits = [psutil.virtual_memory().available]
    if granted := _slurm_bytes():
        limits.append(granted - used.rss)
    if sys.platform == "linux":
        address_cap = process.rlimit(psutil.RLIMIT_AS)[0]
        if address_cap != psutil.RLIM_INFINITY:
            limits.append(address_cap - used.vms)
        limits += _room_in_groups(used.rss)
    return max(min(limits), 0)


def fits_in_memory(floats: float) -> bool:
    return 8 * floats <= _ALWAYS_FITS or 8 * floats <= available_bytes()


def require_memory(floats: float, job: str, way_out: str) -> None:
    """Raise MemoryError unless `floats` float64 values fit, saying what to do instead."""
    if not fits_in_memory(floats):
        needed, available = 8 * floats, available_bytes()
        raise MemoryError(
            f"{job} needs {needed / 1e9:,.1f} GB of memory, "
            f"but {available / 1e9:,.1f} GB is available; {way_out}"
        )


@contextmanager
def collector_paused() -> Iterator[None]:
    """Keep the garbage collector from searching the many lasting objects that a block makes."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _slurm_bytes() -> int:
    """Return what Slurm granted, or 0. Some sites enforce it without a control group."""

    def number(name: str) -> int:
        value = os.environ.get(f"SLURM_{name}", "")
        return int(value) if value.isdecimal() else 0

    return 2**20 * (number("MEM_PER_NODE") or number("MEM_PER_CPU") * number("CPUS_ON_NODE"))


def _room_in_groups(resident: int) -> Iterator[int]:
    """Yield the room in each control group with a cap: the process's own, and those above it."""
    for entry in _read(_OWN_GROUPS).splitlines():
        _, controllers, path = entry.split(":", 2)
        if not controllers:  # version 2
            root, cap_file, prefix, private = _GROUPS, "memory.max", "", "anon"
        elif "memory" in controllers.split(","):
            root, cap_file = _GROUPS / "memory", "memory.limit_in_bytes"
            prefix, private = "total_", "rss"
        else:
            continue
        group = PurePosixPath(path.lstrip("/"))
        for folder in (root / each for each in (group, *group.parents)):
            if (cap := _read(folder / cap_file).strip()).isdecimal():
                usage = dict(map(str.split, _read(folder / "memory.stat").splitlines()))
                # Cached files do not count, since the kernel drops them to make room.
                held = int(usage.get(prefix + private, resident))
                yield int(cap) - held - int(usage.get(prefix + "shmem", 0))


def _read(path: Path) -> str:
    with suppress(OSError):
        return path.read_text()
    return ""
