"""What each technique buys: the time of a fit without it, over the time with it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import workloads
from threadpoolctl import threadpool_limits
from timing import line, table, timed

from svmbook import SVC


def replacing(target: str, replacement: Any) -> Callable[[], Any]:
    return partial(patch, f"svmbook._engine.{target}", replacement)


WITHOUT = {
    "Single precision": replacing("inner_product.InnerProductGram.single_precision", lambda self: self),
    "Threads": partial(threadpool_limits, 1),
    "Shrinking": replacing("decomposition.SHRINK_TO", 0),
    "Row cache": replacing("decomposition.with_cache", lambda gram, memory: gram),
    "Skipping zeros": replacing("inner_product.SPARSE_SHARE", 0),
}


def report(folder: Path) -> None:
    rows = [row for row in workloads.reference(folder) if row.group == "binary"]
    fits = [partial(SVC(**row.parameters).fit, row.X, row.y) for row in rows]
    usual = [timed(fit)[0] for fit in fits]
    table("What each technique buys", "Without", *(row.name.split(",")[0] for row in rows))
    for name, without in WITHOUT.items():
        with without():
            line(name, *(f"{timed(fit, 0.1)[0] / seconds:.1f}" for fit, seconds in zip(fits, usual)))
