"""Inner products of sparse points, straight into dense rows."""

from typing import Any

import numpy as np

from svmbook._arrays import Points, Vector
from svmbook._engine.compiled import compiled

COMMON = 1 / 12  # a feature that more of the points have is quicker to add as a dense vector


def by_point(A: Points) -> tuple[Any, ...]:
    """scipy's indices have either of two types, and each mix of them would be compiled afresh."""
    A = A.tocsr()
    return A.indptr.astype(np.int64, copy=False), A.indices.astype(np.int32, copy=False), A.data


def by_feature(B: Points) -> tuple[Any, ...]:
    """B's columns: each one's place among the common ones or −1, those as dense rows, and all in CSR."""
    columns = B.T.tocsr()
    common = np.diff(columns.indptr) > COMMON * B.shape[0]
    return np.where(common, common.cumsum() - 1, -1), columns[common].toarray(), *by_point(columns)


@compiled
def fill_row(row: Vector, i: int, A: Any, B: Any) -> None:
    """The inner products of point i of A with every point of B."""
    starts, features, values = A
    place, common, column_starts, holders, column_values = B
    for j in range(len(row)):
        row[j] = 0
    waiting, waiting_value = -1, row.dtype.type(0)  # common features are added two at a time, to save writes
    for entry in range(starts[i], starts[i + 1]):
        feature, value = features[entry], values[entry]
        if place[feature] < 0:
            for other in range(np.uint64(column_starts[feature]), np.uint64(column_starts[feature + 1])):
                row[np.uint64(holders[other])] += value * column_values[other]
        elif waiting < 0:
            waiting, waiting_value = place[feature], value
        else:
            k = place[feature]
            for j in range(len(row)):
                row[j] = row[j] + value * common[k, j] + waiting_value * common[waiting, j]
            waiting = -1
    if waiting >= 0:
        for j in range(len(row)):
            row[j] += waiting_value * common[waiting, j]
