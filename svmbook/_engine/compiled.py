"""The numba decorators, and the two loops that read a stored matrix."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache

from svmbook._arrays import Indices, Matrix, Vector

# numba notices a change only in a function's own file, but it compiles in what that calls from others.
LAST_CHANGED = max((path.stat().st_mtime for path in Path(__file__).parents[1].rglob("*.py")), default=0)


class OptionalCache(FunctionCache):
    """numba's cache on disk, except that a stale or unusable file only costs a compilation."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return *super()._index_key(signature, codegen), LAST_CHANGED

    @contextmanager
    def _guard_against_spurious_io_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, EOFError, UnpicklingError, AttributeError, ImportError):
            with suppress(OSError):
                self.flush()


def compiled(function: Callable[..., Any]) -> Any:
    """Compile on first use. The result releases the GIL, so that threads can share the work.

    A function that Python calls must not return arrays in a tuple, or Ctrl-C becomes a SystemError.
    """
    dispatcher: Any = numba.njit(nogil=True, error_model="numpy", fastmath={"contract"})(function)
    with suppress(RuntimeError):  # no folder can be written
        dispatcher._cache = OptionalCache(function)
    return dispatcher


# For a part of one compiled function. Compiled by itself, it would be optimised again in its caller.
inlined = numba.njit(inline="always")


@compiled
def submatrix(K: Matrix, rows: Indices, columns: Indices, block: Matrix) -> Matrix:
    """Fill `block` with K[np.ix_(rows, columns)], several times as fast as numpy, and return it."""
    for i in range(len(rows)):
        row = K[rows[i]]
        for j in range(len(columns)):
            block[i, j] = row[np.uint64(columns[j])]  # unsigned, to spare the test for a negative index
    return block


@compiled
def combine_rows(K: Matrix, rows: Indices, weights: Vector) -> Vector:
    """weights @ K[rows], without the copy."""
    total = np.zeros(K.shape[1], weights.dtype)
    for i in range(len(rows)):
        row, weight = K[rows[i]], weights[i]
        for j in range(len(row) if weight else 0):
            total[j] += weight * row[j]
    return total
