"""One against one (chapter 13): a machine for each pair of classes i < j, positive for class i."""

from functools import lru_cache

import numpy as np
from scipy import sparse

from svmbook._arrays import Indices, Matrix


def pairs(k: int) -> tuple[Indices, Indices]:
    """The first class and the second class of each pair, in the order (0, 1), (0, 2), ..., (1, 2), ..."""
    first, second = np.nonzero(np.arange(k)[:, None] < np.arange(k))
    return first, second


def pair_numbers(counts: Indices) -> Indices:
    """The pair to which each entry of `dual_coef_` belongs, given each class's count of support vectors.

    That table has a column for each support vector, sorted by class. Its k − 1 rows hold the point's αᵢyᵢ
    in its pair with each of the other classes, in order.
    """
    k = len(counts)
    first, second = pairs(k)
    number = np.zeros((k - 1, k), int)
    number[second - 1, first] = number[first, second] = np.arange(len(first))
    return number.repeat(counts, axis=1)


@lru_cache(maxsize=4)
def sides(k: int) -> sparse.csr_array:
    """A row for each class and a column for each pair: +1 where it is the first class, −1 the second."""
    first, second = pairs(k)
    classes = sparse.eye_array(k, dtype=np.int32, format="csr")
    return (classes[first] - classes[second]).T


def count_votes(decisions: Matrix, k: int) -> Matrix:
    """Each class's votes at each point, from g with a row for each point and a column for each pair.

    If every pair voted for its second class, class c would have c votes. Each g > 0 moves one to the first.
    """
    return np.arange(k) + (sides(k) @ (decisions.T > 0)).T


def tally(decisions: Matrix, k: int) -> Matrix:
    """The votes plus each class's total g, squeezed into ±⅓ so that it only breaks ties."""
    confidence = (sides(k) @ decisions.T).T
    return count_votes(decisions, k) + confidence / (3 * (abs(confidence) + 1))
