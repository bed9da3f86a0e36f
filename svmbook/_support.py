"""Find the support vectors of a fitted model, ours or scikit-learn's, from its public attributes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree
from sklearn.base import is_regressor
from sklearn.svm import LinearSVC, LinearSVR

from svmbook._arrays import dense

Mask = NDArray[np.bool_]
ON_MARGIN = 1e-4  # how far from the margin rounding may leave a point, in the cvxpy forms
SOLVER_TOLERANCES = 10  # an estimator's point is off the margin if it is this many times `tol` away
SAME_POINT = 1e-9  # relative to the largest coordinate


def final_step(model: Any, X: Any, y: Any) -> tuple[Any, Any, Any]:
    """The one model inside any wrappers, and X and y as that model sees them."""
    if hasattr(model, "best_estimator_"):
        return final_step(model.best_estimator_, X, y)
    if hasattr(model, "steps"):
        return final_step(model[-1], model[:-1].transform(X) if len(model) > 1 else X, y)
    if len(getattr(model, "calibrated_classifiers_", [])) == 1:
        return final_step(model.calibrated_classifiers_[0].estimator, X, y)
    if hasattr(model, "regressor_") and hasattr(model, "transformer_"):
        return final_step(model.regressor_, X, np.ravel(model.transformer_.transform(y[:, None])))
    return model, X, y


def has_margin_only(model: Any) -> bool:
    """Whether the model is an SVM that keeps no multipliers."""
    liblinear = isinstance(model, LinearSVC | LinearSVR)
    return hasattr(model, "slack") or (liblinear and getattr(model, "multi_class", "ovr") == "ovr")


def support_kinds(model: Any, X: Any, y: Any) -> tuple[Mask, Mask]:
    """The rows that are support vectors, and those at their bound: none, if X is not the training set."""
    support, bound = np.zeros((2, len(y)), dtype=bool)
    tol = SOLVER_TOLERANCES * model.tol if getattr(model, "tol", None) else ON_MARGIN
    if has_margin_only(model):
        tol *= np.ptp(y) if isinstance(model, LinearSVR) else 1  # LinearSVR's tol is relative to y
        violation = _violation(model, X, y)
        slack = getattr(model, "slack", violation.clip(0))
        if len(slack) == len(y) and np.allclose(slack, violation.clip(0), atol=tol):
            return violation > -tol, violation > tol
    elif hasattr(model, "support") and np.shape(getattr(model, "alpha", [])) == y.shape:
        if _meets_kkt(_violation(model, X, y), model.alpha > 0, model.alpha >= model.C, tol):
            return model.alpha > 0, model.alpha >= model.C
    elif getattr(model, "shape_fit_", [0])[0] == len(y) and (rows := _rows(model, X, y)).size:
        coef, classes = dense(model.dual_coef_), len(getattr(model, "classes_", []))
        C = getattr(model, "C", 0) * (np.repeat(model.class_weight_, model.n_support_) if classes else 1)
        support[rows], bound[rows] = True, np.isclose(abs(coef).max(axis=0), C, atol=0)
        # With many classes there is no one margin to test.
        violation = _violation(model, X, y, rows) if classes <= 2 else np.full(len(y), np.nan)
        # ν and sample weights set bounds that are not stored, but a violator's multiplier is such a bound.
        bound[rows] |= np.isin(coef[0], coef[0, violation[rows] > tol])
        # The stored points cannot vouch for the rows if there are none, or if a regression repeats an x.
        repeats = is_regressor(model) and len(np.unique(dense(X).astype(float), axis=0)) < len(y)
        if (repeats or 0 in model.support_vectors_.shape) and not _meets_kkt(violation, support, bound, tol):
            support[:] = bound[:] = False
    return support, bound


def tube_radius(model: Any, X: Any, y: Any) -> float | None:
    """A regression's ε. `NuSVR` does not report its own, so it is the least error of a support vector."""
    if not getattr(model, "nu", 0):
        return getattr(model, "epsilon", None) if hasattr(model, "C") else None
    return min(abs(y - model.predict(X))[support_kinds(model, X, y)[0]], default=None)


def _rows(model: Any, X: Any, y: Any) -> NDArray[np.intp]:
    """The row of X that holds each support vector, or no rows if any is missing or in doubt."""
    if len(model.n_support_) < len(getattr(model, "classes_", [])):  # a whole class had weight zero
        return model.support_[:0]
    if 0 in model.support_vectors_.shape:  # scikit-learn stores none for a kernel function
        return model.support_
    stored, X = dense(model.support_vectors_), dense(X).astype(float)
    radius = SAME_POINT * abs(stored).max()
    if np.allclose(stored, X[model.support_], rtol=0, atol=radius):
        return model.support_
    # scikit-learn's support_ does not count rows of weight zero, so look for the points themselves.
    found = KDTree(X).query_ball_point(stored, radius)
    certain = all(len(set(y[rows])) == 1 for rows in found)
    return np.array([min(rows) for rows in found] if certain else [], dtype=np.intp)


def _meets_kkt(violation: NDArray[np.float64], support: Mask, bound: Mask, tol: float) -> bool:
    return bool((violation[support] > -tol).all() and (violation[~bound] <= tol).all())


def _violation(model: Any, X: Any, y: Any, rows: Any = None) -> NDArray[np.float64]:
    """How far each point lies on the wrong side of its margin, tube or region."""
    if hasattr(model, "offset_"):
        return -model.decision_function(X)
    if hasattr(model, "decision_function"):
        g = np.reshape(model.decision_function(X), (len(y), -1))  # LinearSVC has a column for each class
        classes = getattr(model, "classes_", np.unique(y))[-g.shape[1] :]
        return (1 - np.where(y[:, None] == classes, g, -g)).max(axis=1)
    errors = abs(y - model.predict(X))
    return errors - (errors[rows].min() if getattr(model, "nu", 0) else model.epsilon)
