"""The saved format: a model's name, parameters and state as JSON, with a checksum.

Each design, family and stream writes its own part of the state, in its method called saved.
"""

lazy from typing import Any

from ..data.cells import Saved
from ..data.dataset import Tally
from ..data.hexadecimal import decode, encode, json_scalar
from ..data.inputs import Shape
from ..models.design import Design
from ..models.family import Family
from ..models.info import ModelInfo
from ..solvers.solution import Solution
from ..sums import Fit, Sums, ratio

FORMAT = 4


def encode_model(name: str, params: Saved, state: Saved | None) -> Saved:
    params = {key: json_scalar(value, key) for key, value in params.items()}
    if isinstance(params.get("span"), float):  # The format holds this one in hexadecimal.
        params["span"] = encode(params["span"])
    saved: Saved = {"format": FORMAT, "model": name, "params": params, "state": state}
    saved["checksum"] = checksum(saved)
    return saved


def decode_params(params: Saved) -> Saved:
    span = params.get("span")
    return dict(params, span=float(decode(span))) if isinstance(span, str) else params


def encode_info(info: ModelInfo) -> Saved:
    return info.design.saved() | {
        "fits": list(map(_encode_solution, info.fits)),
        "family": info.family.saved(),
        "weighted": info.weighted,
        "log_weights": hex(info.log_weights),
    }


def decode_info(state: Saved, design_type: type[Design], family: Family) -> ModelInfo:
    fits = list(map(_decode_solution, state["fits"]))
    design = design_type.restored(Shape.restored(state["x"]), Shape.restored(state["y"]), state)
    tally = Tally(fits[0].sums.n, 1 if state["weighted"] else 0, decode(state["log_weights"]))
    return ModelInfo(fits, design, family, tally, knows_weights=state["weighted"] is not None)


def _encode_solution(fit: Solution) -> Saved:
    return {
        "sums": fit.sums.to_dict(),
        "has_intercept": fit.has_intercept,
        "has_totals": fit.has_totals,
        "numerators": encode(fit.numerators),
        "denominator": encode(fit.denominator),
        "intercept": encode(fit.intercept),
        "cancels": fit.terms_cancel(),
    }


def _decode_solution(saved: Saved) -> Solution:
    numerators, denominator = decode(saved["numerators"]), decode(saved["denominator"])
    fit = Fit(Sums.from_dict(saved["sums"]), saved["has_intercept"], numerators, denominator)
    if saved["intercept"]:  # Keep the saved value, since formats 1 and 2 rounded it differently.
        fit.intercept = float(decode(saved["intercept"]))
    return Solution(fit, has_totals=saved["has_totals"], cancels=saved["cancels"])


def checksum(value: Any) -> int:
    """A number that changes if any value does, but not if JSON reorders keys or writes 1.0 as 1."""
    if isinstance(value, dict):
        value = [[key, value[key]] for key in sorted(value)]
    if isinstance(value, list):
        total = len(value)
        for item in value:
            total = (total * 1_000_003 + checksum(item)) % 4_294_967_291
        return total
    if value is None or isinstance(value, (str, bool)):
        text = f"'{value}"
    else:
        text = "/".join(map(hex, ratio(value)))
    return int.from_bytes(text.encode(), "big") % 4_294_967_291
