"""Testing a K that is not proved to be a kernel. The test is cubic, so a large K is tested on a sample."""

import numpy as np

from svmbook._arrays import Indices, Matrix, finite
from svmbook._engine.gram import Gram
from svmbook.kernels import Polynomial, Sigmoid, check_gram, is_proven, is_semidefinite, is_symmetric

LEAST_TESTED, MAX_TESTED, TESTED_SHARE = 200, 400, 1 / 6  # points whose test takes less time than their fit
STRICTLY_TESTED = 1000  # where the fit itself relies on the answer, and is slow anyway
EVEN_SHARE, REMOTE_SHARE = 1 / 5, 1 / 5  # of a sample; the rest are the most central points
NEIGHBOURS = 750  # the most points from which to measure how remote the rest are
GROSS_FAULT = 0.01  # a fault of this share of K's range does not come from storing a kernel


def is_indefinite(gram: Gram, strict: bool) -> bool:
    """Whether K fails the test. That is refused if `strict`, or if K is plainly no kernel."""
    if is_proven(gram.kernel):
        return False
    K = finite(gram.block(sample(gram, STRICTLY_TESTED if strict else LEAST_TESTED)))
    # Asking for the precision calls the user's kernel, so first try without.
    if is_kernel(K) or (gram.precision != K.dtype and is_kernel(K := K.astype(gram.precision))):
        return False
    squared_lengths = K.diagonal()[:, None] + K.diagonal() - K - K.T  # ‖φ(x) − φ(z)‖², for a kernel
    like_distances = squared_lengths.max() <= GROSS_FAULT * np.ptp(K) < -squared_lengths.min()
    asymmetric = abs(K - K.T).max() > GROSS_FAULT * np.ptp(K)
    if strict or (type(gram.kernel) not in (Sigmoid, Polynomial) and (like_distances or asymmetric)):
        check_gram(K)  # which says why
    return True


def is_kernel(K: Matrix) -> bool:
    return is_symmetric(K) and is_semidefinite(K)


def sample(gram: Gram, least: int) -> Indices:
    """Central points have a nearly singular matrix, which shows small faults. Remote ones show truncation."""
    N = len(gram)
    count = max(least, min(int(TESTED_SHARE * N), MAX_TESTED))
    if N <= count:
        return np.arange(N)
    others = np.arange(0, N, 1 + N // NEIGHBOURS)
    remoteness = gram.sizes**2 - 2 * gram.product(others, np.full(len(others), 1 / len(others)))
    even = np.arange(0, N, round(N / (EVEN_SHARE * count)))
    remote = np.argsort(-remoteness)[: int(REMOTE_SHARE * count)]
    remoteness[np.concatenate([even, remote, gram.suspects()])] = -np.inf  # so that these are taken too
    return np.sort(np.argpartition(remoteness, count)[:count])
