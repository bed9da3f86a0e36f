"""svmbook beside LIBSVM and oneDAL."""

import time
from collections.abc import Iterable
from importlib import import_module
from importlib.util import find_spec
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np
from sklearn.model_selection import GridSearchCV
from timing import line, milliseconds, table, timed
from workloads import Row

MODULES = {"svmbook": "svmbook", "LIBSVM": "sklearn.svm", "oneDAL": "sklearnex.svm"}
LIBRARIES = {name: import_module(path) for name, path in MODULES.items() if find_spec(path.split(".")[0])}


class Result(NamedTuple):
    group: str
    fit: float  # the faster peer's time over ours
    predict: float
    same: float  # the share of the predictions that are LIBSVM's


def measure(row: Row, library: Any) -> tuple[float, float, Any]:
    """Seconds to fit, seconds to predict, and the predictions."""

    def fit() -> Any:
        model = getattr(library, row.estimator)(**row.parameters, tol=1e-3)
        return (GridSearchCV(model, row.grid) if row.grid else model).fit(row.X, row.y)

    time.sleep(0.2)  # let the last library's threads stop spinning
    if library.__name__ == "svmbook":
        fit().predict(row.Z)  # numba compiles each kind of work once; "Starting up" has that time
    seconds, model = timed(fit)
    return seconds, *timed(lambda: model.predict(row.Z), 0.1)


def race(title: str, rows: Iterable[Row], losses_only: bool = False) -> list[Result]:
    table(title, "Work", "Fit", "Predict", "Rows × features", *(f"{name}, ms" for name in LIBRARIES))
    results: list[Result] = []
    digits = 2 if losses_only else 1
    for row in rows:
        if row.group and not (results and results[-1].group == row.group):
            line(f"**{row.group.capitalize()}**", *[""] * (3 + len(LIBRARIES)))
        times = {name: measure(row, lib) for name, lib in LIBRARIES.items() if hasattr(lib, row.estimator)}
        ours, *peers = times.values()
        fit, predict = (min(peer[stage] for peer in peers) / ours[stage] for stage in (0, 1))
        found, expected = ours[2], times["LIBSVM"][2]
        same = np.mean(abs(found - expected) < 0.01 if row.estimator == "SVR" else found == expected)
        results.append(Result(row.group, fit, predict, same))
        fits = (milliseconds(times[name][0]) if name in times else "" for name in LIBRARIES)
        size = "{:,}\u00a0×\u00a0{:,}".format(*row.X.shape)  # spaces that do not break
        if not losses_only or min(fit, predict) < 1:
            line(row.name, f"{fit:.{digits}f}×", f"{predict:.{digits}f}×", size, *fits)
    return results


def summary(groups: dict[str, list[Result]]) -> None:
    table("Summary", "Rows", "Fit", "Predict", "Worst fit", "Worst prediction", "Least agreement")
    for name, results in groups.items():
        if results:
            _, fit, predict, same = zip(*results)
            ratios = geometric_mean(fit), geometric_mean(predict), min(fit), min(predict)
            line(name, *(f"{ratio:.1f}×" for ratio in ratios), f"{min(same):.1%}")
