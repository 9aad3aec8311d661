"""What users call on every model: coefficients, predictions, parameters and saving."""

from __future__ import annotations

import sys

from ..arithmetic.compat import MICROPYTHON
from ..data.cells import printable
from ..data.containers import check_same_order
from ..data.tables import is_array, read_columns
from .interface import ModelInterface, NotFittedError, Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from typing_extensions import Self

    from ..data.tables import Layout
    from .fit import Fit


class Model(ModelInterface):
    """A new model needs parameters, fit and fit_data. See regression.py for the pattern."""

    parameters: tuple[str, ...] = ()

    @property
    def coef_(self) -> Any:
        """One slope for each column, or a row of them if y has columns; None until fitted."""
        result = self._result_or_none()
        if result is None:
            return None
        slopes = result.like_y([fit.slopes[:] for fit in result.fits])
        return array_if(result.x.is_array, slopes)

    @property
    def intercept(self) -> Any:
        """A float, or one for each column if y has columns; None until fitted."""
        result = self._result_or_none()
        if result is None:
            return None
        if result.y.flat or not result.fits[0].has_intercept:
            return result.fits[0].intercept
        return array_if(result.x.is_array, [fit.intercept for fit in result.fits])

    @property
    def intercept_(self) -> Any:
        return self.intercept

    @property
    def feature_names(self) -> list[str] | None:
        """What each entry of coef_ multiplies; None until fitted."""
        return self.column_names() if self._result_or_none() else None

    def predict(self, X: Any) -> Any:
        """A prediction for each row of X, or a single one for a single flat row."""
        result, new = self.result(), self.new_rows(X)
        lines = [
            fit.family.inverse_link(fit.predict(new.columns, new.count)) for fit in result.fits
        ]
        values = array_if(is_array(X), result.like_y(lines))
        return values[0] if new.single else values

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² of the predictions, as scikit-learn defines it."""
        from .scores import r2_score

        if not MICROPYTHON:
            check_same_order({"X": X, "y": y, "sample_weight": sample_weight})
        predictions, like = self.predict(X), self.result().y
        if len(like.labels) > 1:  # Named columns of y are matched by name, like those of X.
            y = list(zip(*read_columns(y, "y", like)[0]))
        return r2_score(y, predictions, sample_weight=sample_weight)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.parameters}

    def set_params(self, **params: Any) -> Self:
        """Change parameters for the next fit."""
        for name in params:
            if name not in self.parameters:
                raise ValueError(f"{name!r} is not a parameter: use one of {self.parameters}")
        for name, value in params.items():
            setattr(self, name, value)
        return self

    def to_dict(self) -> dict[str, Any]:
        """The model as strict JSON, from which from_dict restores it bit for bit."""
        from .saved_format import encode_model

        return encode_model(type(self).__name__, self.get_params(), self.saved_state())

    def saved_state(self) -> dict[str, Any] | None:
        """A model with more to save adds to this, and takes it back in restore."""
        from .saved_format import encode_result

        return encode_result(self._result) if self._result else None

    def restore(self, state: dict[str, Any]) -> None:
        from .saved_format import decode_result

        self._result = decode_result(state)

    def __repr__(self) -> str:
        params = ", ".join([f"{name}={getattr(self, name)!r}" for name in self.parameters])
        return f"{type(self).__name__}({params})"

    if not MICROPYTHON:

        def __str__(self) -> str:
            """The fitted equation, a line for each y column."""
            result = self._result_or_none()
            if result is None:
                return repr(self)
            names = self.response_names()
            return "\n".join(printable(self._equation(*pair)) for pair in zip(names, result.fits))

        def _equation(self, response: str, fit: Fit) -> str:
            from ..export.equations import linear_text

            return f"{response} = {linear_text(fit, self.monomials())}"

        # What scikit-learn asks of a model.

        @property
        def n_features_in_(self) -> int:
            result = self._result_or_none()
            if result is None:
                raise AttributeError("n_features_in_ exists once the model is fitted")
            return len(result.x.labels)

        @property
        def feature_names_in_(self) -> Any:
            result = self._result_or_none()
            if result is None or not result.x.named:
                raise AttributeError("feature_names_in_ exists after a fit on named columns")
            return array_if(result.x.is_array, result.x.labels[:], object)

        def __sklearn_is_fitted__(self) -> bool:
            return self._result_or_none() is not None

        def __sklearn_tags__(self) -> Any:
            utils = sys.modules["sklearn.utils"]  # Only scikit-learn calls this, so it is loaded.
            targets = utils.TargetTags(required=True, multi_output=True)
            inputs = utils.InputTags(sparse=True)
            regressor = utils.RegressorTags()
            return utils.Tags("regressor", targets, regressor_tags=regressor, input_tags=inputs)

    def _keep(self, fits: list[Fit], x_layout: Layout, y_layout: Layout) -> Self:
        """Store a fit. Call it, and set all else, last, so that a failed fit changes nothing."""
        self._result = Result(fits, x_layout, y_layout)
        return self

    def _result_or_none(self) -> Result | None:
        try:
            return self.result()
        except NotFittedError:
            return None


def array_if(wanted: bool, values: list[Any], dtype: Any = None) -> Any:
    """Arrays in, arrays out. Whoever passed one has loaded numpy, so we need never import it."""
    if not MICROPYTHON and wanted and "numpy" in sys.modules:
        return sys.modules["numpy"].array(values, dtype)
    return values
