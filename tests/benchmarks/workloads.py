"""The rows of the benchmark: an estimator, its parameters and its data."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import datasets
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler, normalize

CUBIC = {"kernel": "poly", "degree": 3, "coef0": 1}
Data = tuple[Any, Any]


class Row(NamedTuple):
    group: str
    name: str
    estimator: str
    parameters: dict[str, Any]
    X: Any
    y: Any
    Z: Any  # the points to predict
    grid: dict[str, list[float]] | None = None  # parameters to search, by cross-validation


def row(group: str, name: str, data: Data, estimator: str = "SVC", rows: int = 0, **parameters: Any) -> Row:
    """Train on a shuffled 80%, standardised if it is dense, and predict the rest."""
    X, Z, y, _ = train_test_split(*data, test_size=rows // 4 or 0.2, train_size=rows or None, random_state=0)
    if not sparse.issparse(X):
        scaler = StandardScaler().fit(X)
        X, Z = (np.ascontiguousarray(scaler.transform(part)) for part in (X, Z))
    return Row(group, name, estimator, parameters, X, y, Z)


def precomputed(points: Row) -> Row:
    K, K_new = rbf_kernel(points.X), rbf_kernel(points.Z, points.X)
    return points._replace(parameters=points.parameters | {"kernel": "precomputed"}, X=K, Z=K_new)


def text_like(N: int, p: int = 20_000, classes: int = 2) -> Data:
    """Documents of 100 words with Zipf's frequencies. Each class favours a tenth of the words."""
    rng = np.random.default_rng(0)
    y, frequency = np.arange(N) % classes, 1 / np.arange(10, p + 10)
    words = np.empty((N, 100), np.int32)
    for label in range(classes):
        odds = frequency * np.where(rng.random(p) < 0.1, 2, 1)
        words[y == label] = rng.choice(p, (np.sum(y == label), 100), p=odds / odds.sum())
    documents = np.arange(N, dtype=np.int32).repeat(100)
    return normalize(sparse.csr_matrix((np.ones(words.size), (documents, words.ravel())), (N, p))), y


def clusters(N: int, p: int, classes: int = 2) -> Data:
    return datasets.make_classification(
        N, p, n_informative=min(p - 2, 20), n_classes=classes, n_clusters_per_class=3, random_state=0
    )


def blobs(N: int, p: int, classes: int, spread: float) -> Data:
    return datasets.make_blobs(N, p, centers=classes, cluster_std=spread, random_state=0)


def kinds() -> Iterator[Row]:
    """Ten kinds of work, each of which leans on a different part of the package."""
    yield row("", "26 classes", blobs(15_000, 16, 26, spread=5), C=10)
    yield row("", "11 classes, 1,000 rows", blobs(1250, 10, 11, spread=5), C=10)
    yield row("", "200 tiny classes", blobs(1250, 20, 200, spread=3))
    yield row("", "150 rows", clusters(188, 6, 3), rows=150)
    yield row("", "C = 1,000", clusters(5000, 10), C=1000)
    yield precomputed(row("", "a precomputed matrix", clusters(5000, 20)))
    yield row("", "a kernel function", clusters(5000, 20), kernel=rbf_kernel)
    yield row("", "wide sparse, RBF", text_like(3750))
    yield row("", "regression", datasets.make_friedman1(6000, noise=1, random_state=0), "SVR", C=10)
    grid = {"C": [0.1, 1, 10, 100], "gamma": [0.001, 0.01, 0.1, 1]}
    yield row("", "a grid search, 80 fits", clusters(1000, 20))._replace(grid=grid)


def generated() -> Iterator[Row]:
    """Generated data, and sets that come with scikit-learn."""
    digits, cancer = datasets.load_digits(return_X_y=True), datasets.load_breast_cancer(return_X_y=True)
    yield row("binary", "moons", datasets.make_moons(20_000, noise=0.3, random_state=0), C=10)
    yield row("binary", "hastie", datasets.make_hastie_10_2(12_000, random_state=0), C=10)
    for N, p in ((15_000, 20), (8000, 100), (5000, 500)):
        yield row("binary", f"clusters, p = {p}", clusters(N, p), C=10)
    yield row("many classes", "digits", digits, C=10)
    yield row("many classes", "clusters, 8 classes", clusters(10_000, 30, 8), C=10)
    yield row("other kernels", "clusters, linear", clusters(8000, 20), kernel="linear")
    yield row("other kernels", "clusters, cubic", clusters(8000, 20), **CUBIC)
    yield row("regression", "friedman", datasets.make_friedman1(10_000, noise=1, random_state=0), "SVR", C=10)
    yield row("one class", "clusters", clusters(15_000, 20), "OneClassSVM", nu=0.1)
    yield row("small", "breast cancer", cancer, rows=200)
    yield row("small", "clusters", clusters(1250, 20), rows=1000)
    yield row("small", "digits, 10 classes", digits, rows=1000)
    yield precomputed(row("small", "a precomputed matrix", clusters(750, 20)))
    yield row("small", "moons, C = 1,000", datasets.make_moons(625, noise=0.35, random_state=0), C=1000)
    yield row("sparse", "text-like, linear", text_like(2500), kernel="linear")


def at_random(count: int = 100, seed: int = 0) -> Iterator[Row]:
    """Work of every shape, drawn so that nobody can have tuned the solver to it."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        N, p = int(10 ** rng.uniform(1.7, 3.7)), int(10 ** rng.uniform(0.7, 2.9))
        estimator = str(rng.choice(["SVC", "SVR", "OneClassSVM"], p=[0.6, 0.25, 0.15]))
        kernel = str(rng.choice(["rbf", "rbf", "rbf", "linear", "poly", "precomputed", "function"]))
        classes = min(int(rng.choice([2, 2, 2, 3, 5, 12, 40])), N // 6) if estimator == "SVC" else 2
        if estimator == "OneClassSVM":  # on centred data, its linear and cubic answers are all rounding
            kernel = kernel if kernel in ("precomputed", "function") else "rbf"
            parameters: dict[str, Any] = {"nu": float(rng.choice([0.02, 0.1, 0.5]))}
        else:
            parameters = {"C": float(rng.choice([0.1, 1] if kernel == "linear" else [0.1, 1, 10, 100]))}
        name = f"{estimator}, {kernel}" + f", {classes} classes" * (classes > 2)

        if kernel not in ("precomputed", "function") and rng.random() < 0.3:
            name, (X, y) = name + ", sparse", text_like(2 * N, 60 * p, classes)
        else:
            X, y = blobs(2 * N, p, classes, spread=rng.choice([2, 5, 8]) * p**0.35)
        if estimator == "SVR":
            score = X @ rng.normal(size=X.shape[1])
            y = np.sin(score / score.std()) + rng.normal(0, 0.2, len(score))
        parameters["kernel"] = rbf_kernel if kernel == "function" else kernel
        drawn = row("", name, (X, y), estimator, N, **parameters)
        yield precomputed(drawn) if kernel == "precomputed" else drawn


def reference(folder: Path) -> Iterator[Row]:
    """The public sets that the performance appendix lists."""

    def read(name: str, parity: bool = False) -> Data:
        table = pd.read_csv(folder / name)
        y = table.pop("label").to_numpy()
        return pd.get_dummies(table).to_numpy(float), y % 2 if parity else y

    spambase, phoneme, magic = read("spambase.csv.gz"), read("phoneme.csv"), read("magic04.csv.gz")
    adult, income = datasets.load_svmlight_file(folder / "a9a.gz", n_features=123)
    houses, value = read("california_housing.csv")
    yield row("binary", "spambase", spambase, C=10)
    yield row("binary", "phoneme", phoneme, C=100)
    yield row("binary", "usps, even or odd", read("usps_train.csv.gz", parity=True), C=10)
    yield row("binary", "mnist, even or odd", read("mnist_5k.csv.gz", parity=True), C=10)
    yield row("binary", "magic04", magic, C=10)
    yield row("binary", "a9a", (adult.toarray(), income))
    yield row("many classes", "pendigits", read("pendigits_train.csv"), C=10)
    yield row("many classes", "usps", read("usps_train.csv.gz"), C=10)
    for name, data in (("spambase", spambase), ("magic04", magic)):
        yield row("other kernels", f"{name}, linear", data, kernel="linear")
        yield row("other kernels", f"{name}, cubic", data, **CUBIC)
    yield row("regression", "abalone", read("abalone.csv"), "SVR", C=10)
    yield row("regression", "California", (houses, value / value.std()), "SVR")
    yield row("one class", "magic04", magic, "OneClassSVM", nu=0.1)
    for rows in (200, 1000):
        yield row("small", "phoneme", phoneme, rows=rows)
        yield row("small", "spambase", spambase, rows=rows)
    yield row("small", "pendigits, 10 classes", read("pendigits_train.csv"), rows=1000)
