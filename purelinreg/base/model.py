"""What every model has in common: results, predictions, parameters and saving."""

from __future__ import annotations

from ..data.cells import as_number, shown, unwrap
from ..data.inputs import Layout, read_columns, read_data, read_new_rows
from .saved_format import FORMAT, checksum, decode_solution, encode_solution
from .scores import r2_score

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from typing_extensions import Self

    from ..data.inputs import Data
    from ..matrix import Matrix, Vector
    from .fit import Solution


class NotFittedError(ValueError):
    """The model was asked for a result before it had one."""


class Model:
    """A model fits by handing _keep its solutions. Curves also override _terms and _observed."""

    _parameters: tuple[str, ...] = ()
    _solutions: list[Solution] | None = None
    _deviances: tuple[float, ...] = ()  # Of a logistic fit and of its null model.
    _x: Layout
    _y: Layout

    @property
    def coef_(self) -> Any:
        """One slope for each column, or a row of them if y has columns; None until fitted."""
        return self._slopes()

    @property
    def intercept(self) -> Any:
        """A float, or one for each column if y has columns; None until fitted."""
        fits = self._current()
        if fits and not fits[0].intercept:
            return 0.0
        return fits and self._like_y([fit.coefficients[:1] for fit in fits])[0]

    @property
    def intercept_(self) -> Any:
        return self.intercept

    @property
    def feature_names(self) -> list[str] | None:
        """What each entry of coef_ multiplies; None until fitted."""
        return self._term_names()[:] if self._current() else None

    def predict(self, X: Any) -> Any:
        """A prediction for each row of X, or a single one for a single flat row."""
        fits = self._fitted()
        columns, rows, single = self._new_terms(X)
        values = self._like_y([self._unlink(fit.predict(columns, rows)) for fit in fits])
        return values[0] if single else values

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² of the predictions, as scikit-learn defines it."""
        predictions = self.predict(X)
        if len(self._y.labels) > 1:  # Named columns of y are matched by name, like those of X.
            y = list(zip(*read_columns(y, "y", self._y)[0]))
        return r2_score(y, predictions, sample_weight=sample_weight)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._parameters}

    def set_params(self, **params: Any) -> Self:
        """Change parameters for the next fit."""
        for name in params:
            if name not in self._parameters:
                raise ValueError(f"{name!r} is not a parameter: use one of {self._parameters}")
        for name, value in params.items():
            setattr(self, name, value)
        return self

    def to_dict(self) -> dict[str, Any]:
        """The model as strict JSON, from which from_dict restores it bit for bit."""
        params = {name: json_scalar(value, name) for name, value in self.get_params().items()}
        saved: dict[str, Any] = {"format": FORMAT, "model": type(self).__name__, "params": params}
        saved["state"] = self._state() if hasattr(self, "_x") else None
        saved["checksum"] = checksum(saved)
        return saved

    def __repr__(self) -> str:
        params = ", ".join([f"{name}={getattr(self, name)!r}" for name in self._parameters])
        return f"{type(self).__name__}({params})"

    def __sklearn_is_fitted__(self) -> bool:
        return self._current() is not None

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import RegressorTags, Tags, TargetTags  # Only scikit-learn calls this.

        return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())

    def _keep(self, solutions: list[Solution] | None, x: Layout, y: Layout) -> Self:
        """The only step of a fit that changes the model, so a failed fit changes nothing."""
        self._solutions, self._x, self._y = solutions, x, y
        return self

    def _current(self) -> list[Solution] | None:
        return self._solutions

    def _fitted(self) -> list[Solution]:
        if self._solutions is None:
            raise NotFittedError(f"this {type(self).__name__} has no fit yet: call fit(X, y) first")
        return self._solutions

    def _slopes(self) -> Any:
        fits = self._current()
        return fits and self._like_y([fit.coefficients[fit.intercept :] for fit in fits])

    def _like_y(self, columns: Matrix) -> Vector:
        return columns[0] if self._y.flat else [list(row) for row in zip(*columns)]

    def _terms(self, columns: Matrix) -> list[Any]:
        """The columns in which the model is linear, from those of X."""
        return columns

    def _x_names(self) -> list[str]:
        return self._x.names("x")

    def _term_names(self) -> list[str]:
        return self._x_names()

    def _unlink(self, values: list[float]) -> list[float]:
        """Values of the linear equation, taken back to the scale of y."""
        return values

    def _new_terms(self, X: Any) -> tuple[list[Any], int, bool]:
        """The terms of new rows, the number of rows, and whether X was a single flat row."""
        columns, single = read_new_rows(X, self._x)
        return self._terms(columns), len(columns[0]), single

    def _observed(self, X: Any, y: Any, weights: Any) -> Data:
        """Rows for a fitted model, as the terms and targets that least squares saw."""
        data = read_data(X, y, weights, self._x)
        data.columns = self._terms(data.columns)
        return data

    def _notes(self) -> list[str]:
        """What a reader must know to interpret the coefficients."""
        return []

    def _state(self) -> dict[str, Any]:
        return {
            "x": [self._x.labels[:], self._x.flat],
            "y": [self._y.labels[:], self._y.flat],
            "solutions": self._solutions and [encode_solution(fit) for fit in self._solutions],
        }

    def _restore(self, state: dict[str, Any]) -> None:
        self._x, self._y = [Layout(state[side][0][:], state[side][1]) for side in "xy"]
        self._solutions = state["solutions"] and list(map(decode_solution, state["solutions"]))


def json_scalar(value: Any, name: str) -> Any:
    value = unwrap(value)
    if value is None or isinstance(value, (str, bool)):
        return value
    try:
        number = as_number(value)
    except ValueError:
        raise ValueError(f"{name} is {shown(value)}: only text and numbers can be saved") from None
    return number if isinstance(number, int) else float(number)
