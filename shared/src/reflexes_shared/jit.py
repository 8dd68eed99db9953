"""The Numba decorator for the packages' kernels."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(**options: Any) -> Callable[[Function], Function]:
    """Compile with ``numba.njit``, without the GIL, cached on disk where that is possible."""
    options = {"nogil": True, "error_model": "numpy", **options}

    def decorate(function: Function) -> Function:
        try:
            return cast(Function, numba.njit(cache=True, **options)(function))
        except RuntimeError:  # A read-only install and no writable home: nowhere to cache.
            return cast(Function, numba.njit(**options)(function))

    return decorate
