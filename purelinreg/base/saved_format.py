"""The saved format, field by field. Numbers are hexadecimal fractions, which no reader rounds."""

from __future__ import annotations

from math import isfinite

from ..arithmetic.compat import quotient, ratio
from ..arithmetic.rational import Ratio
from ..data.cells import as_number, shown, unwrap
from ..data.data import Tally
from ..data.rounding import Rounding
from ..data.tables import Layout
from ..summing.exact import ExactSums
from ..summing.triangle import square_of, triangle_of
from .family import Family
from .fit import Fit, Moments, Unrounded
from .inference import Inference
from .interface import Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Saved = dict[str, Any]

FORMAT = 2


def encode_model(name: str, params: Saved, state: Saved | None) -> Saved:
    params = {key: json_scalar(value, key) for key, value in params.items()}
    saved: Saved = {"format": FORMAT, "model": name, "params": params, "state": state}
    saved["checksum"] = checksum(saved)
    return saved


def encode_result(result: Result) -> Saved:
    fits = [_encode_fit(fit) for fit in result.fits]
    return {"x": encode_layout(result.x), "y": encode_layout(result.y), "fits": fits}


def decode_result(saved: Saved) -> Result:
    fits = [_decode_fit(fit) for fit in saved["fits"]]
    return Result(fits, decode_layout(saved["x"]), decode_layout(saved["y"]))


def encode_layout(layout: Layout) -> Saved:
    return {"labels": layout.labels[:], "flat": layout.flat}


def decode_layout(saved: Saved) -> Layout:
    return Layout(saved["labels"][:], saved["flat"])


def _encode_fit(fit: Fit) -> Saved:
    saved = _encode_fields(fit, "intercept slopes has_intercept weighted cancels")
    saved["unrounded"] = _encode_fields(fit.unrounded, "constant slopes origin y_origin")
    saved["family"] = _encode_fields(fit.family, "deviance null_deviance log_likelihood")
    saved["family"]["name"], saved["family"]["link"] = fit.family.name, fit.family.link
    moments = "weight origin totals squares y_origin y_total y_square"
    saved["moments"] = fit.moments and _encode_fields(fit.moments, moments)
    saved["inference"] = fit.inference and _encode_inference(fit.inference)
    return saved


def _decode_fit(saved: Saved) -> Fit:
    family = saved["family"]
    likelihoods = [family[key] for key in ("deviance", "null_deviance", "log_likelihood")]
    return Fit(
        float(decode(saved["intercept"])),
        [float(slope) for slope in decode(saved["slopes"])],
        saved["has_intercept"],
        saved["weighted"],
        saved["cancels"],
        Unrounded(**_decode_fields(saved["unrounded"])),
        saved["moments"] and Moments(**_decode_fields(saved["moments"])),
        saved["inference"] and _decode_inference(saved["inference"]),
        Family(family["name"], family["link"], *decode(likelihoods)),
    )


def _encode_inference(inference: Inference) -> Saved:
    """Of XᵀX and its inverse, one is enough. XᵀX is the shorter, as factors leave it mostly 0."""
    saved = _encode_fields(inference, "origin spare_digits rss explained n log_weights")
    saved["xx"] = saved["inverse"] = None
    if inference.known_xx:
        with inference.working_digits():  # Multiplying by 1 drops the digits beyond these.
            saved["xx"] = encode([[a * 1 for a in row] for row in triangle_of(inference.known_xx)])
    else:
        saved["inverse"] = encode(triangle_of(inference.inverse_matrix()))
    return saved


def _decode_inference(saved: Saved) -> Inference:
    fields = _decode_fields(saved)
    for key in "xx", "inverse":
        fields[key] = fields[key] and square_of(fields[key], len(fields[key]))
    return Inference(**fields)


def encode_sums(sums: ExactSums) -> Saved:
    saved = _encode_fields(sums, "triangle terms denominators weight_denominator")
    saved["tally"] = _encode_fields(sums.tally, "n weighted log_weights")
    return saved


def decode_sums(saved: Saved) -> ExactSums:
    fields = _decode_fields({key: saved[key] for key in saved if key != "tally"})
    return ExactSums(tally=Tally(**_decode_fields(saved["tally"])), **fields)


def encode_rounding(rounding: Rounding) -> Saved:
    return _encode_fields(rounding, "digits largest whole single")


def decode_rounding(saved: Saved) -> Rounding:
    fields = _decode_fields(saved)
    return Rounding(fields["digits"], float(fields["largest"]), fields["whole"], fields["single"])


def _encode_fields(value: Any, names: str) -> Saved:
    return {name: encode(getattr(value, name)) for name in names.split()}


def _decode_fields(saved: Saved) -> Saved:
    return {name: decode(saved[name]) for name in saved}


def encode(value: Any) -> Any:
    """Numbers, in lists of any depth, with floats marked.

    >>> encode([255, 0.75, Ratio(1, 3), True])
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
    if text.endswith(" float"):
        value = quotient(top, bottom)
        if isfinite(value) and ratio(value) == (top, bottom):  # Or this machine's are too short.
            return value
    return Ratio(top, bottom)


def json_scalar(value: Any, name: str) -> Any:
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
