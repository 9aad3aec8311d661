"""The saved format, field by field. Numbers are hexadecimal text, which no JSON reader rounds."""

lazy from typing import Any

from ..data.dataset import Tally
from ..data.hexadecimal import (
    Saved,
    decode,
    decode_ints,
    decode_layout,
    encode,
    encode_ints,
    encode_layout,
    json_scalar,
)
from ..models.family import GAUSSIAN, HUBER, LOGARITHMS, PENALISED, Family
from ..models.info import ModelInfo
from ..solvers.tables import decode_sums, encode_sums
from ..sums import Fit, ratio

FORMAT = 3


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
    state = {
        "x": encode_layout(info.x),
        "y": encode_layout(info.y),
        "fits": list(map(encode_fit, info.fits)),
        "cancels": info.cancels()[:],
        "family": info.family.saved(),
        "weighted": info.weighted,
        "log_weights": hex(info.log_weights),
    }
    state.update(info.saved_extras())
    return state


def decode_info[Info: ModelInfo](
    state: Saved, kind: type[Info], family: Family | None = None
) -> Info:
    """The caller gives the family if that has more to it than a name, and restores any extras."""
    by_name = {each.name: each for each in (GAUSSIAN, LOGARITHMS, PENALISED, HUBER)}
    x, y = decode_layout(state["x"]), decode_layout(state["y"])
    fits, tally = list(map(_decode_fit, state["fits"])), Tally(0, 0, decode(state["log_weights"]))
    info = kind(fits, x, y, tally, family or by_name[state["family"]["name"]])
    info.weighted, info.known_cancels = state["weighted"], state["cancels"][:]
    return info


def encode_fit(fit: Fit) -> Saved:
    return {
        "sums": encode_sums(fit.sums),
        "has_intercept": fit.has_intercept,
        "numerators": encode_ints(fit.numerators if fit.has_intercept else fit.numerators[1:]),
        "denominator": hex(fit.denominator),
        "intercept": encode(fit.intercept),
    }


def _decode_fit(saved: Saved) -> Fit:
    sums, numerators = decode_sums(saved["sums"]), decode_ints(saved["numerators"])
    fit = Fit(sums, saved["has_intercept"], numerators, decode(saved["denominator"]))
    intercept = decode(saved["intercept"])
    if type(intercept) is float:  # It is what users were shown, even if it was found another way.
        fit.intercept = intercept
    return fit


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
