"""Models saved in formats 1 to 3, rewritten as today's. No other file knows those formats."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import Any

from ..data.cells import Number, Numbers, Saved, inner_product, logarithms
from ..data.hexadecimal import decode, encode
from ..data.notes import NoteKind
from ..formula.coding import coding_by_marginality
from ..solvers.solution import inverted
from ..solvers.tables import about_zero, scaled_sums, square_of, table_for_each_y
from ..sums import Sums, ratio, whole_numbers


def migrated_state(version: int, model: str, params: Saved, state: Saved) -> Saved:
    if version == 1:
        state = _from_format_1(model, params, state)
    if version <= 2:
        state = _from_format_2(model, state)
    return _from_format_3(state) if version <= 3 else state


# Format 3 becomes today's.


def _from_format_3(old: Saved) -> Saved:
    state = dict(old)  # What is not mentioned here has not changed.
    if "fits" in old:
        state["fits"] = list(map(_fit_from_format_3, old["fits"], old["cancels"]))
    if "window" in old:
        state["late"] = None  # A stream did not keep the rows that came too old for its span.
    if "sums" in old:
        state["sums"] = list(map(_sums_from_format_3, old["sums"]))
    if "family" in old and old["family"].get("first_sums"):
        first_sums = _sums_from_format_3(old["family"]["first_sums"])
        state["family"] = old["family"] | {"first_sums": first_sums}
    if "reading" in old:
        notes = [[text, _kind_of_note(text)] for text in old["reading"]["notes"]]
        state["reading"] = old["reading"] | {"notes": notes}
        state["ranges"], state["largest_weight"] = {}, _bound_on_weights(state)
        clocks = dict.fromkeys(old["design"]["zoned"] or ())  # The zones themselves were not saved.
        state["design"] = old["design"] | {"units_per_day": {}, "clocks": clocks}
        state["y"] = old["y"] | {"labels": [old["y"]["labels"][0].replace("`", "")]}
    return state


def _bound_on_weights(state: Saved) -> Any:
    """The total weight, as an upper bound on the largest weight, which format 3 did not save."""
    sums = Sums.from_dict(state["fits"][0]["sums"])
    total = Fraction(sums.table[0][0], sums.weight_scale * sums.scales[0] ** 2)
    return encode(total) if total and state["weighted"] else None


def _fit_from_format_3(old: Saved, cancels: bool) -> Saved:
    """Format 3 had no numerator for a missing intercept, and a total weight of 0 meant unknown."""
    numerators = old["numerators"].split()
    return old | {
        "sums": _sums_from_format_3(old["sums"]),
        "numerators": numerators if old["has_intercept"] else ["0", *numerators],
        "has_totals": old["sums"]["table"][0] != "0",
        "cancels": cancels,
    }


def _sums_from_format_3(old: Saved) -> Saved:
    return old | {"sums_format": 1}


def _kind_of_note(text: str) -> NoteKind:
    """Infer a note's kind from its text, which is all that format 3 saved."""
    if not text.startswith("Left out"):
        return "other"
    return "outside subset" if "outside the subset" in text else "missing"


# Format 2 kept rounded sums about an origin, where format 3 keeps whole Sums about zero.


def _from_format_2(model: str, old: Saved) -> Saved:
    state = dict(old)  # What is not mentioned here has not changed.
    for side in "x", "y":
        state[side] = {
            "labels": old[side]["labels"],
            "flat": old[side]["flat"],
            "has_float32": False,
        }
    if model == "StreamingRegression":
        state.update(_stream_from_format_2(old))
        return state
    first = old["fits"][0]
    state["fits"] = list(map(_fit_from_format_2, old["fits"]))
    state["cancels"] = [fit["cancels"] for fit in old["fits"]]
    state["weighted"] = first["weighted"]
    state["log_weights"] = first["inference"]["log_weights"] if first["inference"] else "0x0"
    family = state["family"] = dict(first["family"])
    if family["link"] == "log":
        family["name"] = "logarithms"
    elif family["name"] == "binomial":
        family["classes"], family["is_penalised"] = old["classes"], not first["inference"]
        family["figures"] = [family[key] for key in ("deviance", "null_deviance", "log_likelihood")]
        family["first_sums"] = None
    elif family["name"] == "gaussian" and not first["inference"]:
        family["name"] = "penalised"
    if "design" in old:
        design = old["design"]
        design = _design_from_format_1(design["format 1"]) if "format 1" in design else dict(design)
        design["term_names"] = None  # Each term is named after its own variables.
        state["design"], state["subset"] = design, None
    return state


def _fit_from_format_2(old: Saved) -> Saved:
    """Rebuild Xᵀy and yᵀy, which format 2 lacks, from XᵀX, the coefficients and Σ residual²."""
    tops, bottom = _coefficients_about_zero(old)
    sums = _sums_of_x(old)
    common = lcm(*sums.scales)
    rss_top, rss_bottom = ratio(decode(old["inference"]["rss"]) if old["inference"] else 0)
    b = [top * rss_bottom * (common // scale) for top, scale in zip(tops, sums.scales)]
    y_scale = bottom * rss_bottom * common
    xy = [inner_product(row, b) for row in sums.table]
    yy = inner_product(b, xy) + rss_top * y_scale * (y_scale // rss_bottom) * sums.weight_scale
    if old["moments"] and not (old["inference"] and old["has_intercept"]):
        mean, mean_square = _means_of_y(old["moments"], y_scale)
        xy[0] = mean * sums.table[0][0]
        yy = yy if old["inference"] else mean_square * sums.table[0][0]
    table = [row + [value] for row, value in zip(sums.table, xy)] + [xy + [yy]]
    sums = Sums(table, sums.scales + [y_scale], sums.weight_scale, sums.n)
    return {
        "sums": sums.to_dict(),
        "has_intercept": old["has_intercept"],
        "numerators": " ".join(map(hex, b if old["has_intercept"] else b[1:])),
        "denominator": "0x1",
        "intercept": old["intercept"],
    }


def _coefficients_about_zero(old: Saved) -> tuple[list[int], int]:
    """The intercept and the slopes, as numerators over a denominator of many bits."""
    fields = {name: decode(value) for name, value in old["unrounded"].items()}
    tops, bottom = whole_numbers([fields["constant"], fields["y_origin"]] + fields["slopes"])
    origin, origin_bottom = whole_numbers(fields["origin"])
    constant, y_origin, slopes = tops[0], tops[1], tops[2:]
    intercept = (constant + y_origin) * origin_bottom - inner_product(slopes, origin)
    tops = [intercept] + [slope * origin_bottom for slope in slopes]
    return [top << 128 for top in tops], bottom * origin_bottom << 128


def _sums_of_x(old: Saved) -> Sums:
    """The Sums of the column of ones and X. Any entry that format 2 did not save is left as 0."""
    size, inference, moments = 1 + len(old["slopes"]), old["inference"], old["moments"]
    table: list[list[Number]] = [[0] * size for _ in range(size)]
    origin = [0] + decode(moments["origin"]) if moments else [0] * size
    if moments:
        table[0][0] = decode(moments["weight"])
        for j, (total, square) in enumerate(zip(moments["totals"], moments["squares"]), 1):
            table[0][j] = table[j][0] = decode(total)
            table[j][j] = decode(square)
    if inference:
        first = 0 if old["has_intercept"] else 1
        origin[first:] = decode(inference["origin"])
        saved = square_of(decode(inference["xx"] or inference["inverse"]))
        xx = saved if inference["xx"] else _inverse_in_fractions(saved)
        for row, values in zip(table[first:], xx):
            row[first:] = values
    return about_zero(*scaled_sums(table, origin, decode(inference["n"]) if inference else 0))


def _means_of_y(moments: Saved, y_scale: int) -> tuple[int, int]:
    """The means of y and of y², after y is multiplied by y_scale."""
    names = "weight", "y_total", "y_square", "y_origin"
    (weight, total, square, origin), bottom = whole_numbers([decode(moments[n]) for n in names])
    offset, origin = total * y_scale // weight, origin * y_scale // bottom
    return origin + offset, square * y_scale**2 // weight + origin * (2 * offset + origin)


def _inverse_in_fractions(A: Sequence[Numbers]) -> list[list[Number]]:
    flat, scale = whole_numbers([value for row in A for value in row])
    whole = [flat[i : i + len(A)] for i in range(0, len(flat), len(A))]
    bits = 64 + max(ratio(row[j])[0].bit_length() for j, row in enumerate(A))
    rows, bottom = inverted(whole, bits)
    # A power of two as the denominator keeps the fractions short.
    shortest = min((row[j] * scale).bit_length() for j, row in enumerate(rows))
    shift = max(bits + bottom.bit_length() - shortest, 0)
    return [[Fraction((top * scale << shift) // bottom, 1 << shift) for top in row] for row in rows]


def _stream_from_format_2(old: Saved) -> Saved:
    """Format 2 kept one triangle of sums for all y columns, and did not number a window's rows."""
    sums, tally = old["sums"], old["sums"]["tally"]
    triangle, terms = decode(sums["triangle"]), decode(sums["terms"])
    scales = decode(sums["denominators"])
    weight_scale, n = decode(sums["weight_denominator"]), decode(tally["n"])
    tables = table_for_each_y(triangle, scales, terms)
    all_sums = [Sums(table, own_scales, weight_scale, n) for table, own_scales in tables]
    window = None
    if old["window"]:
        rows = [[hex(number)] + row for number, row in enumerate(old["rows"], 1)]
        window = {"size": old["window"], "span": None, "largest": None, "count": hex(len(rows))}
        window["rows"] = rows
    roundings = [
        [each["digits"], each["largest"], each["whole"], each["single"]]
        for each in old["roundings"] or []
    ]
    tally = [tally["n"], tally["weighted"], tally["log_weights"]]
    return {
        "sums": list(map(Sums.to_dict, all_sums)),
        "tally": tally,
        "window": window,
        "roundings": roundings,
    }


# Format 1 becomes format 2.


def _from_format_1(model: str, params: Saved, old: Saved) -> Saved:
    state = dict(old)
    for side in "x", "y":
        labels, flat = old[side]
        state[side] = {"labels": labels, "flat": flat}
    if model == "StreamingRegression":
        state.update(_stream_from_format_1(old, bool(params["fit_intercept"])))
        return state
    state["fits"] = [_fit_from_format_1(fit, model, old) for fit in old["solutions"]]
    if model == "PolynomialRegression":
        state["form"] = encode(len(state["fits"][0]["slopes"]))
    elif model in ("PowerRegression", "ExponentialRegression"):
        anchor = decode(old.get("anchor"))
        state["form"] = encode([anchor] + logarithms([anchor], "X")) if anchor else None
    elif model == "FormulaRegression":
        dropped = int(old["dropped"])
        rows = "1 row" if dropped == 1 else f"{dropped:,} rows"
        notes = [f"Left out: {rows} with missing values."] if dropped else []
        state["design"] = {"format 1": old["design"]}
        state["reading"] = {"dropped": dropped, "notes": notes, "conventions": None}
    return state


def _fit_from_format_1(old: Saved, model: str, state: Saved) -> Saved:
    """In format 1, a fit's lists began with the intercept, if any, and origin ended with y's."""
    has_intercept, origin = old["intercept"], old["origin"][:-1]
    first = 1 if has_intercept else 0
    inference = {key: old[key] for key in ("rss", "n", "log_weights")}
    inference["origin"], inference["xx"] = origin, None
    inference["inverse"] = [row[: i + 1] for i, row in enumerate(old["inverse"])]
    return {
        "intercept": old["coefficients"][0] if has_intercept else "0x0",
        "slopes": old["coefficients"][first:],
        "has_intercept": has_intercept,
        "weighted": _was_weighted(old, model, state),
        "cancels": old["delicate"],
        "unrounded": {
            "constant": old["local"][0] if has_intercept else "0x0",
            "slopes": old["local"][first:],
            "origin": origin[first:],
            "y_origin": old["origin"][-1],
        },
        "moments": None,
        "inference": inference if old["inverse"] else None,
        "family": _family_from_format_1(model, state),
    }


def _was_weighted(old: Saved, model: str, state: Saved) -> bool | None:
    """Whether a fit in format 1 had weights, or None if the saved state does not show it."""
    if model == "LogisticRegression":  # It saved only the weights of its last Newton step.
        return None
    if decode(old["log_weights"]) or state.get("weights"):
        return True
    if not (old["intercept"] and old["inverse"]):
        return None
    # Weights whose product is 1 add up to n only if every one of them is 1.
    total_weight = float(_inverse_in_fractions(decode(old["inverse"]))[0][0])
    return abs(total_weight / int(old["n"], 16) - 1) > 1e-6


def _family_from_format_1(model: str, state: Saved) -> Saved:
    if model == "LogisticRegression":
        deviance, null_deviance = state["deviances"]
        family = {"name": "binomial", "link": "logit", "null_deviance": null_deviance}
        family["deviance"], family["log_likelihood"] = deviance, encode(decode(deviance) / -2)
        return family
    is_growth = model in ("ExponentialRegression", "PowerRegression")
    return {"name": "gaussian", "link": "log" if is_growth else "identity"}


def _stream_from_format_1(old: Saved, has_intercept: bool) -> Saved:
    """Format 1 kept the triangle of sums as one flat list, and the weights' denominator last."""
    products, denominators, float_counts, (n, log_weights) = old["sums"]
    terms, triangle, start = len(float_counts), [], 0
    for i in range(len(denominators) - 1):
        triangle.append(products[start : start + min(i, terms) + 1])
        start += len(triangle[-1])
    has_unit_weights = decode(products[0]) == decode(n) * decode(denominators[-1])
    weighted = 0 if has_unit_weights and not decode(log_weights) else 1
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


def _design_from_format_1(old: Saved) -> Saved:
    """Format 1 listed the response first among the variables, each as [column, function, power]."""
    variables, terms = old["variables"], [list(map(int, term)) for term in old["terms"]]
    used = sorted({i for term in terms for i in term})
    factors = {
        i
        for i, (name, function, _) in enumerate(variables)
        if function == "factor" or (not function and name in old["texts"])
    }
    fully_coded = coding_by_marginality(terms, factors)
    # With no intercept, the first factor that was coded by contrasts got a dummy for every level.
    for term, coded in [] if old["intercept"] else zip(terms, fully_coded):
        lacking = [i for i in term if i in factors and i not in coded]
        if lacking:
            coded.append(lacking[0])
            break
    design = {key: old[key] for key in ("intercept", "levels", "origins", "texts")}
    design["response"], design["zoned"] = _expression_from_format_1(*variables[0]), None
    design["predictors"] = [_expression_from_format_1(*variables[i]) for i in used]
    design["terms"] = [
        [{"predictor": used.index(i), "fully_coded": i in coded} for i in term]
        for term, coded in zip(terms, fully_coded)
    ]
    return design


def _expression_from_format_1(name: str, function: str, power: int) -> Saved:
    inside: dict[str, Any] = {"operator": "column", "text": name}
    if function == "I":
        inside = {
            "operator": "^",
            "operands": [inside, {"operator": "number", "text": str(int(power))}],
        }
    return {"operator": function, "operands": [inside]} if function else inside
