"""Fits a machine for each pair of classes: the small ones by `pair_loop`, and any that remain by `solve`."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmbook import multiclass
from svmbook._arrays import Indices, Vector, dense
from svmbook._decision import DecisionFunction
from svmbook._engine import threads
from svmbook._engine.gram import Gram, Lookup
from svmbook._engine.pair_loop import Pairs, members, solve_batch
from svmbook._engine.rounding import conclude
from svmbook._engine.solve import Settings, solve
from svmbook.certificate import Solution
from svmbook.problem import Problem, classification

GROUP = 256  # points in a group of classes, so that the block of two groups stays near the processor
MANY_PAIRS = 100  # in a batch. They are then so small that each needs all of its K
MAX_PAIR = 2048  # points, beyond which `solve` is quicker, and needs less memory
# The most that a pair's whole K may cost in the loop: if it must all be computed; if only the rows that are
# needed, but by one thread while the others are idle; and if every thread has a pair.
BLOCK_COST, ALONE_COST, SHARED_COST = 4e5, 4e6, threads.LONGEST_TASK
THREAD_COST = 2e6  # a pair whose block costs less spends its time in Python, where threads only queue


def solve_pairs(
    gram: Gram, counts: Indices, C: Vector, settings: Settings
) -> tuple[DecisionFunction, Pairs, Solution]:
    """For points sorted into classes with these counts: g, every pair's result, and the worst's solution."""
    k, edges, (first, second) = len(counts), np.append(0, np.cumsum(counts)), multiclass.pairs(len(counts))
    sign = -1 if k == 2 else 1  # with two classes, scikit-learn makes the second positive
    results = np.zeros(len(first)), np.zeros(len(first), int), np.full(len(first), np.inf)
    pairs = Pairs(first, second, edges, C, gram.sizes, sign, np.zeros((k - 1, len(C))), *results)
    exact = {gram.is_exact}  # of each operator that a pair ended with
    refined, lookup = dict[int, Vector](), gram.lookup()

    def problem_of(pair: Any) -> tuple[Problem, tuple[Indices, Indices]]:
        """And the places of its multipliers in `dual_coef`."""
        rows, y, coef_rows = members(edges, first[pair], second[pair], sign)
        return classification(gram if k == 2 else gram[rows], y.astype(float), C[rows]), (coef_rows, rows)

    def solve_together(batch: Indices) -> None:
        part = lookup
        if part is None or len(batch) > MANY_PAIRS:
            used = np.bincount(np.append(first[batch], second[batch]), minlength=k).repeat(counts) > 0
            part = Lookup(gram.block(np.flatnonzero(used)), used.cumsum() - 1)
        solve_batch(pairs, batch, part, float(settings.tol), float(settings.max_steps))

    def solve_alone(pair: Any) -> Solution | None:
        problem, entries = problem_of(pair)
        solution = solve(problem, settings)
        pairs.dual_coef[entries], pairs.intercept[pair] = solution.signed, solution.intercept
        pairs.steps[pair], pairs.violation[pair] = solution.steps, solution.certificate.kkt_violation
        exact.add(solution.problem.gram.is_exact)
        if solution.coef is not None:
            refined[pair] = solution.coef
        return solution if k == 2 else None  # each holds a copy of its points, so many cannot be kept

    if settings.solver != "cvxpy" and not settings.verbose:
        budget = BLOCK_COST if lookup is None else ALONE_COST if k == 2 else SHARED_COST
        largest = min(MAX_PAIR, (budget / gram.cost) ** 0.5, (settings.cache_bytes / 8) ** 0.5)
        threads.share(solve_together, batches(counts, first, second, largest))
    unsettled = np.flatnonzero(pairs.violation == np.inf)
    settings = replace(settings, machines=len(unsettled))
    lengths = counts[first[unsettled]] + counts[second[unsettled]]
    if len(unsettled) > 1 and np.mean(lengths**2) * gram.cost > THREAD_COST:
        settings = replace(settings, cache_bytes=settings.cache_bytes / threads.current.size)
        solutions = threads.share(solve_alone, unsettled)
    else:
        solutions = [solve_alone(pair) for pair in unsettled]
    worst = solutions[0] if solutions else None
    if worst is None:  # its solution was not kept, so certify its multipliers
        problem, entries = problem_of(pairs.violation.argmax())
        problem.gram = problem.gram.exact() if any(exact) else problem.gram
        worst = conclude(problem, pairs.dual_coef[entries])

    g = DecisionFunction.from_table(gram, pairs.dual_coef, counts, pairs.intercept, any(exact), None)
    if refined:
        g.refined_coef = dense(g.coef())
        g.refined_coef[list(refined)] = list(refined.values())
    return g, pairs, worst


def batches(counts: Indices, first: Indices, second: Indices, largest: float) -> list[Indices]:
    """The pairs that fit in a group, or have up to `largest` points, in batches that draw on two groups."""
    if counts.sum() <= 2 * GROUP:
        return [np.arange(len(first))]
    is_small = 2 * counts <= max(GROUP, largest)
    group, small = np.cumsum(counts * is_small) // GROUP, np.flatnonzero(is_small[first] & is_small[second])
    batch = (group[first] * (group[-1] + 1) + group[second])[small]
    order = np.argsort(batch, kind="stable")
    return np.split(small[order], np.flatnonzero(np.diff(batch[order])) + 1) if len(small) else []
