"""A cache of one result a method, for results too large to keep more."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])


def remembers_latest(method: Function) -> Function:
    """Reuse the latest result for equal numbers and the very same arrays, which must not change."""
    name = f"_latest_{method.__name__}"

    @wraps(method)
    def remembering(self: Any, *arguments: Any) -> Any:
        key = [id(value) if isinstance(value, np.ndarray) else value for value in arguments]
        if (latest := vars(self).get(name, [None]))[0] != key:
            del latest
            vars(self).pop(name, None)  # frees the old result first
            # The arguments are kept, so that no other array can take their identity.
            latest = vars(self)[name] = key, arguments, method(self, *arguments)
        return latest[2]  # not from `self`, where another thread may have removed it

    return cast(Function, remembering)
