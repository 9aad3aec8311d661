"""The saved format, field by field. Numbers are hexadecimal text, which no JSON reader rounds."""

lazy from fractions import Fraction
lazy from typing import Any

from ..sums import Fit, Sums, ratio
from .cells import as_number, shown, unwrap
from .data import Tally
from .info import GAUSSIAN, HUBER, LOGARITHMS, PENALISED, Family, ModelInfo, Saved
from .inputs import Layout
from .tables import square_of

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


def encode_layout(layout: Layout) -> Saved:
    return {"labels": layout.labels[:], "flat": layout.flat, "has_float32": layout.has_float32}


def decode_layout(saved: Saved) -> Layout:
    return Layout(saved["labels"][:], saved["flat"], has_float32=saved["has_float32"])


def encode_fit(fit: Fit) -> Saved:
    return {
        "sums": encode_sums(fit.sums),
        "has_intercept": fit.has_intercept,
        "numerators": _encode_ints(fit.numerators if fit.has_intercept else fit.numerators[1:]),
        "denominator": hex(fit.denominator),
        "intercept": encode(fit.intercept),
    }


def _decode_fit(saved: Saved) -> Fit:
    sums, numerators = decode_sums(saved["sums"]), _decode_ints(saved["numerators"])
    fit = Fit(sums, saved["has_intercept"], numerators, decode(saved["denominator"]))
    intercept = decode(saved["intercept"])
    if type(intercept) is float:  # It is what users were shown, even if it was found another way.
        fit.intercept = intercept
    return fit


def encode_sums(sums: Sums) -> Saved:
    """The table is symmetric, so its lower half is enough."""
    return {
        "table": [_encode_ints(row[: i + 1]) for i, row in enumerate(sums.table)],
        "scales": _encode_ints(sums.scales),
        "weight_scale": hex(sums.weight_scale),
        "n": hex(sums.n),
    }


def decode_sums(saved: Saved) -> Sums:
    table = square_of(list(map(_decode_ints, saved["table"])))
    scales, weight_scale = _decode_ints(saved["scales"]), decode(saved["weight_scale"])
    return Sums(table, scales, weight_scale, decode(saved["n"]))


def _encode_ints(values: list[int]) -> str:
    return " ".join([hex(value).replace("0x", "") for value in values])


def _decode_ints(text: str) -> list[int]:
    return [int(word, 16) for word in text.split()]


def encode(value: Any) -> Any:
    """Numbers, in lists of any depth, with floats marked.

    >>> encode([255, 0.75, Fraction(1, 3), True])
    ['0xff', '0x3/0x4 float', '0x1/0x3', True]
    """
    if isinstance(value, (list, tuple)):
        return [encode(item) for item in value]
    if value is None or isinstance(value, bool):
        return value
    top, bottom = ratio(value)
    if isinstance(value, float):
        return f"{hex(top)}/{hex(bottom)} float"
    return hex(top) if bottom == 1 else f"{hex(top)}/{hex(bottom)}"


def decode(text: Any) -> Any:
    if isinstance(text, list):
        return [decode(item) for item in text]
    if not isinstance(text, str):
        return text
    if "/" not in text:
        return int(text, 16)
    top, bottom = [int(part, 16) for part in text.split()[0].split("/")]
    try:
        if text.endswith(" float") and ratio(top / bottom) == (top, bottom):
            return top / bottom
    except OverflowError:
        pass
    return top if bottom == 1 else Fraction(top, bottom)


def json_scalar(value: object, name: str) -> object:
    value = unwrap(value)
    if value is None or isinstance(value, (str, bool)):
        return value
    try:
        number = as_number(value)
    except ValueError:
        raise ValueError(f"{name} is {shown(value)}: only text and numbers can be saved") from None
    return number if isinstance(number, int) else float(number)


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
