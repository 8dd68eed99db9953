"""How the kernels are compiled. Numba's defaults would double the wait at first use."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba.extending import register_jitable

from .._shared.jit import kernel

Function = TypeVar("Function", bound=Callable[..., Any])

# Code for kernels alone needs no Python wrapper and no cache of its own. It allocates nothing, so
# it need not count references to arrays either. Unlike `numba.njit`, `register_jitable` does not
# compile again for each constant argument.
_INNER: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def entry(function: Function) -> Function:
    """A kernel that Python calls."""
    return kernel(no_cfunc_wrapper=True)(function)


def inner(function: Function) -> Function:
    """A function that only kernels call. It must not return an array, as it holds no reference."""
    return register_jitable(**_INNER)(function)


def inlined(function: Function) -> Function:
    """An `inner` function that is short, or passes vectors."""
    return register_jitable(forceinline=True, **_INNER)(function)
