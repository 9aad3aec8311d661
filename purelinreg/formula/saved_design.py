"""A design as JSON, field by field. Variables are saved once, and terms refer to their places."""

from __future__ import annotations

from typing import Any

from ..data.expression import Expression
from .design import Design
from .learning import coding_by_marginality
from .parser import Formula


def encode_design(design: Design) -> dict[str, Any]:
    formula = design.formula
    place = {variable: i for i, variable in enumerate(formula.predictors)}
    return {
        "response": _encode_expression(formula.response),
        "predictors": [_encode_expression(variable) for variable in formula.predictors],
        "terms": [
            [{"predictor": place[v], "fully_coded": v in coded} for v in term]
            for term, coded in zip(formula.terms, design.fully_coded)
        ],
        "intercept": formula.intercept,
        "levels": {label: list(levels) for label, levels in design.levels.items()},
        "origins": dict(design.origins),
        "texts": list(design.texts),
        "zoned": list(design.zoned) or None,
    }


def decode_design(saved: dict[str, Any]) -> Design:
    if "format 1" in saved:
        return decode_format_1_design(saved["format 1"])
    predictors = [_decode_expression(variable) for variable in saved["predictors"]]
    terms, fully_coded = [], []
    for term in saved["terms"]:
        is_coded = {predictors[int(part["predictor"])]: part["fully_coded"] for part in term}
        terms.append(tuple(is_coded))
        fully_coded.append([variable for variable, coded in is_coded.items() if coded])
    formula = Formula(_decode_expression(saved["response"]), predictors, terms, saved["intercept"])
    return _design_with_saved_facts(formula, fully_coded, saved)


def decode_format_1_design(saved: dict[str, Any]) -> Design:
    """Format 1 lists the response first among the variables, each as [column, function, power]."""
    variables = [_format_1_variable(*variable) for variable in saved["variables"]]
    terms = [tuple(variables[int(i)] for i in term) for term in saved["terms"]]
    used = {variable for term in terms for variable in term}
    predictors = [variable for variable in variables if variable in used]
    formula = Formula(variables[0], predictors, terms, saved["intercept"])
    return _design_with_saved_facts(formula, _format_1_coding(formula, saved["levels"]), saved)


def _design_with_saved_facts(
    formula: Formula, fully_coded: list[list[Expression]], saved: dict[str, Any]
) -> Design:
    levels = {label: list(levels) for label, levels in saved["levels"].items()}
    origins = {name: int(day) for name, day in saved["origins"].items()}
    return Design(
        formula, levels, fully_coded, origins, list(saved["texts"]), saved.get("zoned") or ()
    )


def _encode_expression(expression: Expression) -> dict[str, Any]:
    if not expression.operands:
        return {"operator": expression.operator, "text": expression.text}
    operands = [_encode_expression(operand) for operand in expression.operands]
    return {"operator": expression.operator, "operands": operands}


def _decode_expression(saved: dict[str, Any]) -> Expression:
    if "operands" not in saved:
        return Expression(saved["operator"], text=saved["text"])
    return Expression(saved["operator"], tuple(map(_decode_expression, saved["operands"])))


def _format_1_variable(name: str, function: str, power: int) -> Expression:
    inside = Expression("column", text=name)
    if function == "I":
        inside = Expression("^", (inside, Expression("number", text=str(int(power)))))
    return Expression(function, (inside,)) if function else inside


def _format_1_coding(formula: Formula, levels: dict[str, list[str]]) -> list[list[Expression]]:
    """With no intercept, format 1 gave the baseline back to the first factor that lacked one."""
    fully_coded = coding_by_marginality(formula, levels)
    if not formula.intercept:
        for term, coded in zip(formula.terms, fully_coded):
            lacking = [v for v in term if v.label in levels and v not in coded]
            if lacking:
                coded.append(lacking[0])
                break
    return fully_coded
