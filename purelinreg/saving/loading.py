"""Restore a model from what to_dict gave. Saved data is only ever read as text and numbers."""

from collections.abc import Mapping
from typing import Any, overload

from ..data.cells import is_mapping, shown, unwrap
from ..formula.lm import FormulaLogistic, FormulaRegression
from ..models.curves import ExponentialRegression, PolynomialRegression, PowerRegression
from ..models.huber import HuberRegression
from ..models.lasso import Lasso
from ..models.logistic import LogisticRegression
from ..models.model import Model
from ..models.ridge import Ridge
from ..models.streaming import StreamingRegression
from ..models.theil_sen import TheilSenRegression
from ..regression import LinearRegression
from .format import FORMAT, checksum, decode_params
from .migration import migrated_state

# bundle.py cuts this list down to the models that it puts in a single-file copy.
SAVED_MODELS: list[type[Model]] = [
    ExponentialRegression,
    FormulaLogistic,
    FormulaRegression,
    HuberRegression,
    Lasso,
    LinearRegression,
    LogisticRegression,
    PolynomialRegression,
    PowerRegression,
    Ridge,
    StreamingRegression,
    TheilSenRegression,
]


@overload
def from_dict(saved: Mapping[str, Any]) -> Model: ...
@overload
def from_dict[Kind: Model](saved: Mapping[str, Any], kind: type[Kind]) -> Kind: ...
def from_dict(saved: Mapping[str, Any], kind: type[Model] = Model) -> Model:
    """Restore a model from the result of its to_dict, with the same predictions bit for bit.

    kind is the class that you expect. Any other is refused, and a type checker knows the result.

    >>> saved = LinearRegression().fit([1, 2], [3, 5]).to_dict()
    >>> from_dict(saved).predict([10])
    [21.0]
    """
    try:
        saved = _as_json(saved)
    except RecursionError:
        raise ValueError(
            "this is nested too deeply for a saved model: restore a good copy"
        ) from None
    if not isinstance(saved, dict) or type(saved.get("format")) is not int:
        raise ValueError(f"{shown(saved)} is not a saved model: give the dict that to_dict made")
    if saved["format"] > FORMAT:
        newer = f"the model is in format {saved['format']}, newer than this version's {FORMAT}"
        raise ValueError(f"{newer}: upgrade purelinreg")
    name = saved.get("model", "")
    kinds = [each for each in SAVED_MODELS if each.__name__ == name]
    if not kinds:
        raise ValueError(f"{shown(name)} is not a model here: load it with the whole of purelinreg")
    if kind not in kinds[0].__mro__:
        expected = getattr(kind, "__name__", shown(kind))
        raise ValueError(f"the saved model is a {name}, not a {expected}: give that class as kind")
    try:
        contents = {key: saved[key] for key in ("format", "model", "params", "state")}
        if saved["checksum"] == checksum(contents):
            model, state = kinds[0](**decode_params(saved["params"])), saved["state"]
            if state:
                model._restore(migrated_state(saved["format"], name, saved["params"], state))
            return model
    except ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError:
        pass
    raise ValueError(f"the saved {name} is damaged or was edited: restore a good copy")


def _as_json(value: Any) -> Any:
    """A copy made of plain dicts and lists, even if the value is frozen or came from JavaScript."""
    value = unwrap(value)
    if is_mapping(value):
        return {key: _as_json(item) for key, item in value.items()}
    return list(map(_as_json, value)) if isinstance(value, (list, tuple)) else value
