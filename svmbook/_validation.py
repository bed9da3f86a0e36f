"""The checks on input, for the book's functions and the estimators alike."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array, column_or_1d

from svmbook._arrays import Indices, Matrix, Points, Vector


def check_number(name: str, value: Any, least: float = 0.0) -> None:
    if not (isinstance(value, Real) and math.isfinite(value) and float(value) >= least):
        bound = f", {least:g} or more" if math.isfinite(least) else ""
        raise ValueError(f"{name} must be a finite number{bound}; got {value!r}.")


def check_cost(C: Any) -> float:
    if not (isinstance(C, Real) and float(C) > 0):
        raise ValueError(f"C must be a positive number, or math.inf for the hard margin; got {C!r}.")
    return float(C)


def holds_objects(X: Any, kernel: Any) -> bool:
    """Whether X is for a kernel of the user's own to interpret, and is no table of numbers."""
    from svmbook.kernels import is_proven

    if not callable(kernel) or is_proven(kernel) or sparse.issparse(X):
        return False
    try:
        table = np.asarray(X)
        text = table.dtype.kind in "OSU" and any(isinstance(entry, str | bytes) for entry in table.flat)
        return text or table.astype(float, copy=False).ndim != 2
    except (ValueError, TypeError):
        return True


def is_function(kernel: Any) -> bool:
    from svmbook.kernels import Function, Kernel

    kernel = kernel.function if type(kernel) is Function else kernel
    return callable(kernel) and not isinstance(kernel, Kernel)


def has_columns(X: Any, objects: bool, kernel: Any) -> bool:
    """Whether new points must be as wide as X. A function's list of sequences may be a table by chance."""
    return not (objects or (isinstance(X, list | tuple) and is_function(kernel)))


def check_floats(A: Any, dtypes: Any, name: str) -> Points:
    """scikit-learn's `check_array`, which would take longer than a small fit, unless A is plainly clean."""
    values = A.data if sparse.issparse(A) and A.format == "csr" else A
    plain = type(values) is np.ndarray and A.ndim == 2 and values.size and values.dtype in dtypes
    if plain and math.isfinite(np.einsum(values, range(values.ndim), [])):  # the quickest sum
        return A
    return check_array(A, accept_sparse="csr", dtype=dtypes, input_name=name)


def check_points(X: Any, objects: bool = False, kernel: Any = None, dtypes: Any = (np.float64,)) -> Points:
    """X as finite floats, dense or CSR; or with `objects`, as an array of whatever it holds."""
    if objects:
        if isinstance(X, str) or not len(X):
            raise ValueError(f"X must be a list of one or more points; got {X!r}.")
        as_it_is = hasattr(X, "__array__") or all(isinstance(point, Real) for point in X)
        return np.asarray(X) if as_it_is else np.fromiter(X, object)
    if callable(kernel) and is_function(kernel) and np.asarray(X).dtype.kind in "biu":
        dtypes = np.int64, np.uint64  # integers may be indices; narrow ones would overflow in X @ Z.T
    X = check_floats(X, dtypes, "X")
    if sparse.issparse(X) and not X.has_canonical_format:  # repeated entries would give wrong norms
        X = X.copy()
        X.sum_duplicates()
    return X


def check_square(K: Any) -> Matrix:
    K = check_points(K, dtypes=(np.float64, np.float32))
    if sparse.issparse(K):
        raise TypeError("Sparse precomputed kernels are not supported. Pass K.toarray().")
    if K.shape[0] != K.shape[1]:
        raise ValueError(f"A kernel matrix must be square, with K[i, j] = K(xᵢ, xⱼ); got shape {K.shape}.")
    return K


def check_targets(y: Any, N: int) -> Vector:
    """y as a vector of N values, none of them missing."""
    if y is None:
        raise ValueError("This fit requires y to be passed, but the target y is None.")
    listed = isinstance(y, list | tuple)
    values = np.asarray(y, dtype=object if listed else None)  # or NaN becomes "nan"
    try:
        missing = (values != values).any()
    except TypeError:  # pandas.NA
        missing = True
    if missing:
        raise ValueError("y has missing labels (NaN). Drop those rows.")
    if values.dtype == object and (listed or all(isinstance(v, Real | np.bool_) for v in values.flat)):
        clean = np.array(values.tolist())
        values = clean if np.array_equal(clean, values) else values  # 1 beside "a" would become "1"
    y = values if values.ndim == 1 else column_or_1d(values, warn=True)
    if len(y) != N:
        raise ValueError(f"Found input variables with inconsistent numbers of samples: {[N, len(y)]}")
    return y


def encode(y: Vector) -> tuple[Vector, Indices]:
    """The sorted classes, and each label's place among them."""
    try:
        classes, index = np.unique(y, return_inverse=True)
    except TypeError:
        raise ValueError(
            "y has missing labels (None), or mixes types. Drop those rows, or use one type."
        ) from None
    if len(classes) < 2:
        raise ValueError("y has only one class, and a boundary needs two. Add points of another class.")
    return classes, index


@dataclass(frozen=True)
class Layout:
    """What a two-class fit remembers of its data, so as to check new points and answer in their labels."""

    classes: Vector
    n_features: int | None  # None if points may have any length
    columns: list[Any] | None
    objects: bool = False

    def check(self, Z: Any, kernel: Any) -> Points:
        objects = self.objects or (not self.n_features and holds_objects(Z, kernel))
        points, names = check_points(Z, objects, kernel), list(getattr(Z, "columns", []))
        if self.n_features and points.shape[1] != self.n_features:
            raise ValueError(
                f"The fit has {self.n_features} features, but these points have {points.shape[1]}."
            )
        if self.columns and names and names != self.columns:
            raise ValueError(f"The columns must be those of the fit, in order: {self.columns}; got {names}.")
        return points


def check_two_classes(X: Any, y: Any, kernel: Any = None) -> tuple[Points, Vector, Layout]:
    """The checked points, y as ±1, and the way back."""
    objects = holds_objects(X, kernel)
    points = check_points(X, objects, kernel)
    classes, index = encode(check_targets(y, points.shape[0]))
    if len(classes) > 2:
        raise ValueError(f"y has {len(classes)} classes, but this solves for two. Use svmbook.SVC for more.")
    width = points.shape[1] if has_columns(X, objects, kernel) else None
    return points, 2.0 * index - 1, Layout(classes, width, list(getattr(X, "columns", [])), objects)
