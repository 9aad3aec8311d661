"""The state of a model saved in format 1, rewritten as today's."""

from __future__ import annotations

from ..data.cells import logarithms
from .saved_format import decode, encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .saved_format import Saved


def migrated_state(model: str, params: Saved, old: Saved) -> Saved:
    state = dict(old)  # What is not mentioned here has not changed.
    for side in "x", "y":
        labels, flat = old[side]
        state[side] = {"labels": labels, "flat": flat}
    if model == "StreamingRegression":
        state.update(_migrated_stream(old, bool(params["fit_intercept"])))
        return state
    state["fits"] = [_migrated_fit(fit, model, old) for fit in old["solutions"]]
    if model == "PolynomialRegression":
        state["form"] = encode(len(state["fits"][0]["slopes"]))
    elif model in ("PowerRegression", "ExponentialRegression"):
        anchor = decode(old.get("anchor"))
        state["form"] = encode([anchor] + logarithms([anchor], "X")) if anchor else None
    elif model == "FormulaRegression":
        state["design"] = {"format 1": old["design"]}
        state["reading"] = {"dropped": old["dropped"], "notes": None, "conventions": None}
    return state


def _migrated_fit(old: Saved, model: str, state: Saved) -> Saved:
    """Its lists began with the intercept, if any, and origin ended with that of y."""
    has_intercept, origin = old["intercept"], old["origin"][:-1]
    first = 1 if has_intercept else 0
    return {
        "intercept": old["coefficients"][0] if has_intercept else "0x0",
        "slopes": old["coefficients"][first:],
        "has_intercept": has_intercept,
        "weighted": decode(old["log_weights"]) != 0 or bool(state.get("weights")),
        "cancels": old["delicate"],
        "unrounded": {
            "constant": old["local"][0] if has_intercept else "0x0",
            "slopes": old["local"][first:],
            "origin": origin[first:],
            "y_origin": old["origin"][-1],
        },
        "moments": None,
        "inference": _migrated_inference(old, origin) if old["inverse"] else None,
        "family": _migrated_family(model, state),
    }


def _migrated_inference(old: Saved, origin: list[str]) -> Saved:
    inference = {key: old[key] for key in ("rss", "explained", "n", "log_weights")}
    inference["origin"], inference["xx"] = origin, None
    inference["inverse"] = [row[: i + 1] for i, row in enumerate(old["inverse"])]
    # The digits that the fit could lose were not saved, but the inverse was given more than that.
    longest = max([len(text) for row in old["inverse"] for text in row])
    in_floats = old["inverse"][0][0].endswith(" float")
    inference["spare_digits"] = None if in_floats else encode(max(longest // 2, 15))
    return inference


def _migrated_family(model: str, state: Saved) -> Saved:
    family: Saved = {"name": "gaussian", "link": "identity"}
    family["deviance"] = family["null_deviance"] = family["log_likelihood"] = None
    if model in ("ExponentialRegression", "PowerRegression"):
        family["link"] = "log"
    elif model == "LogisticRegression":
        family["name"], family["link"] = "binomial", "logit"
        family["deviance"], family["null_deviance"] = state["deviances"]
        family["log_likelihood"] = encode(decode(family["deviance"]) / -2)
    return family


def _migrated_stream(old: Saved, has_intercept: bool) -> Saved:
    """The triangle was one flat list, and the last denominator was that of the weights."""
    products, denominators, float_counts, (n, log_weights) = old["sums"]
    terms, triangle, start = len(float_counts), [], 0
    for i in range(len(denominators) - 1):
        triangle.append(products[start : start + min(i, terms) + 1])
        start += len(triangle[-1])
    weighted = 1 if decode(log_weights) else 0
    if old["window"]:
        weighted = len([row for row in decode(old["rows"]) if row[-1] and row[-1] != 1])
    sums = {
        "triangle": triangle,
        "terms": encode(terms),
        "denominators": denominators[:-1],
        "weight_denominator": denominators[-1],
        "tally": {"n": n, "weighted": encode(weighted), "log_weights": log_weights},
    }
    roundings = [
        {"digits": "0x0", "largest": "0x0", "whole": not decode(count), "single": True}
        for count in float_counts[1:]
    ]
    return {"sums": sums, "roundings": roundings, "has_intercept": has_intercept}
