"""Restore a model from what to_dict gave. Saved data is only ever read as text and numbers."""

from __future__ import annotations

from . import _public
from .base.model import Model
from .base.saved_format import FORMAT, checksum
from .data.cells import shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def from_dict(saved: Any) -> Any:
    """The model that gave this dict, with the same predictions bit for bit.

    >>> from purelinreg import LinearRegression
    >>> saved = LinearRegression().fit([1, 2], [3, 5]).to_dict()
    >>> from_dict(saved).predict([10])
    [21.0]
    """
    if not isinstance(saved, dict) or type(saved.get("format")) is not int:
        raise ValueError(f"{shown(saved)} is not a saved model: give the dict that to_dict made")
    if saved["format"] > FORMAT:
        newer = f"the model is in format {saved['format']}, newer than this version's {FORMAT}"
        raise ValueError(f"{newer}: upgrade purelinreg")
    name = saved.get("model")
    kind = _public(name) if isinstance(name, str) else None
    if not (isinstance(kind, type) and issubclass(kind, Model)):
        raise ValueError(
            f"{shown(name)} is not a model here: load it with the whole purelinreg package"
        )
    try:
        contents = {key: saved[key] for key in ("format", "model", "params", "state")}
        if saved["checksum"] == checksum(contents):
            model = kind(**saved["params"])
            if saved["state"]:
                model._restore(saved["state"])
            return model
    except (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError):
        pass
    raise ValueError(
        f"the saved {name} is damaged or was edited: restore a good copy, or fit again"
    )
