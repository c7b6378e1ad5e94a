"""The mistakes that the suite reports in one line, without a traceback."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager


class SuiteError(ValueError):
    """A script, reference file or setting is wrong; the message says where and why."""


class MissingDataError(SuiteError):
    """A dataset is in none of its places; the message names its files."""


@contextmanager
def mistakes_in(place: object) -> Iterator[None]:
    """Put `place` before the message of any ValueError in the block."""
    try:
        yield
    except ValueError as error:
        raise SuiteError(f"{place}: {error}") from None


def require_known(names: Iterable[str], known: Collection[str], place: str) -> None:
    for name in names:
        if name not in known:
            raise SuiteError(f"{place} names {name!r}, which is not one of {', '.join(known)}")
