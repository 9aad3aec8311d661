"""What users call on every model: fit, predict, the coefficients, parameters and saving."""

import sys
lazy from collections.abc import Iterable, Mapping, Sequence
lazy from html import escape
lazy from typing import Any, Protocol, Self, SupportsFloat, overload

from ..data.cells import Saved, Value
from ..data.dataset import Data
from ..data.inputs import check_same_order, is_array, read_columns
from ..metrics import r2_score
from ..solvers.solution import Solution
from .design import Design, NewRows
from .family import Family
from .info import ModelInfo
lazy from ..export.equations import equation_text
lazy from ..saving.format import decode_info, encode_info, encode_model

TYPE_CHECKING = False  # As typing.TYPE_CHECKING, without the time that it takes to import typing.
if TYPE_CHECKING:

    class HasShape(Protocol):
        """An array, a data frame or a sparse matrix."""

        @property
        def shape(self) -> object: ...

    type RowOfX = Iterable[SupportsFloat] | Mapping[str, object]
    type AnyX = Iterable[SupportsFloat | RowOfX] | Mapping[Any, object] | HasShape
    type AnyY = Iterable[object] | HasShape

# Rows, named columns, or rows with names: the kinds of X that give a list of predictions.
type ManyRows = (
    Sequence[Sequence[Value]] | Mapping[str, Sequence[object]] | Sequence[Mapping[str, object]]
)
type ListX = Sequence[Value] | ManyRows
type ListY = Sequence[Value] | Sequence[str]


class NotFittedError(ValueError):
    """The model was asked for a result before it had one."""


class Model:
    """The base class of the models. A model keeps the result of its fit, but not the data."""

    # A new model needs _parameters, _fit and _fit_data. See huber.py for the pattern.
    _parameters: tuple[str, ...] = ()
    _design_type: type[Design] = Design
    _info: ModelInfo | None = None
    _estimator_type = "regressor"  # scikit-learn reads this before 1.6, and the tags from then on.

    if TYPE_CHECKING:  # With arrays or several y columns, results have other types than below.

        @overload
        def fit(self, X: ListX, y: ListY, sample_weight: object = None) -> Self: ...
        @overload
        def fit(self, X: AnyX, y: AnyY, sample_weight: object = None) -> Any: ...

    def fit(self, X: object, y: object, sample_weight: object = None) -> Any:
        """Fit y to X. X is rows, [[1, 2], [3, 4]]; a column, [1, 3]; or columns, {"a": [1, 3]}."""
        self._info = self._fit(X, y, sample_weight)  # One step, so a failed fit changes nothing.
        return self

    if TYPE_CHECKING:

        @overload
        def predict(self, X: ManyRows) -> list[float]: ...
        @overload
        def predict(self, X: object) -> Any: ...

    def predict(self, X: object) -> Any:
        """A prediction for each row of X, or a single one for a single flat row."""
        info = self._fitted()
        if (few := info.predict_short_list(X)) is not None:
            return few
        new = info.design.new_rows(X)
        return shaped_like(X, new, info.like_y(info.fitted_values(new.columns, new.count)))

    def score(self, X: object, y: object, sample_weight: object = None) -> float:
        """R² of the predictions, as scikit-learn defines it."""
        check_same_order({"X": X, "y": y, "sample_weight": sample_weight})
        predictions, like = self.predict(X), self._fitted().design.y
        if len(like.labels) > 1:  # Named columns of y are matched by name, like those of X.
            y = list(zip(*read_columns(y, "y", like)[0]))
        return r2_score(y, predictions, sample_weight=sample_weight)

    @property
    def coef_(self) -> list[float]:
        """One slope for each column, or a row of them if y has columns; None until fitted."""
        info = self._fitted_or_none()
        slopes = info and info.like_y([fit.coef_[:] for fit in info.fits])
        return info and array_if(info.design.x.is_array, slopes)  # type: ignore

    @property
    def intercept(self) -> float:
        """The constant term, or one for each column if y has columns; None until fitted."""
        info = self._fitted_or_none()
        if info and not info.design.y.flat and info.fits[0].has_intercept:
            return array_if(info.design.x.is_array, [fit.intercept for fit in info.fits])  # type: ignore
        return info and info.fits[0].intercept  # type: ignore[return-value]

    @property
    def intercept_(self) -> float:
        """The intercept, under scikit-learn's name."""
        return self.intercept

    @property
    def feature_names(self) -> list[str]:
        """What each entry of coef_ multiplies; None until fitted."""
        info = self._fitted_or_none()
        return info and info.design.column_names()  # type: ignore[return-value]

    @property
    def n_features_in_(self) -> int:
        """The number of columns in X, once fitted."""
        info = self._fitted_or_none()
        if info is None:
            raise AttributeError("n_features_in_ exists once the model is fitted")
        return len(info.design.x.labels)

    @property
    def feature_names_in_(self) -> list[str]:
        """The names of the columns in X, after a fit on named columns."""
        info = self._fitted_or_none()
        if info is None or not info.design.x.named:
            raise AttributeError("feature_names_in_ exists after a fit on named columns")
        names: list[str] = array_if(info.design.x.is_array, info.design.x.names("x"), object)
        return names

    if not TYPE_CHECKING:  # A type checker should still report that there is no such attribute.

        @property
        def summary(self) -> None:
            """Not an attribute. The error directs users of statsmodels to the function."""
            raise AttributeError("a model has no summary method: use purelinreg.summary(model)")

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters that the next fit will use."""
        return {name: getattr(self, name) for name in self._parameters}

    def set_params(self, **params: object) -> Self:
        """Change parameters for the next fit."""
        for name in params:
            if name not in self._parameters:
                raise ValueError(f"{name!r} is not a parameter: use one of {self._parameters}")
        for name, value in params.items():
            setattr(self, name, value)
        return self

    def to_dict(self) -> dict[str, Any]:
        """The model as strict JSON, from which from_dict restores it bit for bit."""
        return encode_model(type(self).__name__, self.get_params(), self._saved_state())

    def __repr__(self) -> str:
        params = ", ".join([f"{name}={getattr(self, name)!r}" for name in self._parameters])
        return f"{type(self).__name__}({params})"

    def __str__(self) -> str:
        """The fitted equation, a line for each y column."""
        info = self._fitted_or_none()
        return equation_text(info) if info else repr(self)

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"

    def __sklearn_is_fitted__(self) -> bool:
        return self._fitted_or_none() is not None

    def __sklearn_tags__(self) -> Any:
        utils = sys.modules["sklearn.utils"]  # Only scikit-learn calls this, so it is loaded.
        targets = utils.TargetTags(required=True, multi_output=True)
        inputs, regressor = utils.InputTags(sparse=True), utils.RegressorTags()
        return utils.Tags("regressor", targets, regressor_tags=regressor, input_tags=inputs)

    def _fit(self, X: object, y: object, weights: object) -> ModelInfo:
        raise NotImplementedError

    def _fit_data(self, data: Data) -> list[Solution]:
        """Fit data whose columns are already transformed, without changing this model."""
        raise NotImplementedError

    def _fitted(self) -> ModelInfo:
        if self._info is None:
            raise NotFittedError(f"this {type(self).__name__} has no fit yet: call fit(X, y) first")
        return self._info

    def _fitted_or_none(self) -> ModelInfo | None:
        try:
            return self._fitted()
        except NotFittedError:
            return None

    def _saved_state(self) -> Saved | None:
        return encode_info(self._info) if self._info else None

    def _restore(self, state: Saved) -> None:
        self._info = decode_info(state, self._design_type, self._restored_family(state["family"]))

    def _restored_family(self, saved: Saved) -> Family:
        return Family.restored(saved)


def info_of(model: object, purpose: str) -> ModelInfo:
    """The ModelInfo of a fitted model. purpose names the caller in the error for anything else."""
    if isinstance(model, Model):
        return model._fitted()
    kind = type(model).__name__
    if kind in ("TextbookRegression", "Fit"):
        raise TypeError(
            f"{purpose} needs more than a {kind} keeps: "
            "use LinearRegression(exact=True).fit(X, y), which gives the same coefficients"
        )
    raise TypeError(f"{purpose} needs a fitted purelinreg model, not {kind}")


def refit(model: Model, data: Data) -> list[Solution]:
    return model._fit_data(data)


def shaped_like(X: object, new: NewRows, answers: list[Any]) -> Any:
    """The answers as an array if X is one, or the only answer if X was a single flat row."""
    answers = array_if(is_array(X), answers)
    return answers[0] if new.single else answers


def array_if(wanted: bool, values: list[Any], dtype: type | None = None) -> Any:
    """The values as a numpy array if wanted. A caller who passed an array has imported numpy."""
    if wanted and "numpy" in sys.modules:
        return sys.modules["numpy"].array(values, dtype)
    return values


def equation(model: Model) -> str:
    """The equation that print(model) shows, with the digits and centring to match predict.

    >>> from purelinreg import PolynomialRegression
    >>> equation(PolynomialRegression(2).fit([2020, 2021, 2022], [3, 1, 3]))
    'y = 1 + 0 (x - 2021) + 2 (x - 2021)^2'
    """
    return equation_text(info_of(model, "equation"))
