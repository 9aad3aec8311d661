"""What the command line does. Everything is worked out before anything is written."""

from __future__ import annotations

import argparse
import json
import sys
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from ..export.explain import explain_data
from ..export.plots import plot
from ..export.source_code import to_source
from ..files.table import Table
from ..fitting.cells import shown
from ..formula.expression import Expression
from ..formula.lm import lm, logit
from ..formula.rows import rows_to_predict
from ..loading import from_dict
from ..stats.anova import anova
from ..stats.calibration import inverse_predict
from ..stats.checks import diagnose
from ..stats.intervals import predict_interval
from ..stats.summary import robust_summary, summary
from .files import open_sheet, reading_options, write_whole
from .progress import Progress


def worked_out(options: argparse.Namespace, cleanup: ExitStack) -> dict[str, Any]:
    """The results, by the names that they have in JSON."""
    progress = cleanup.enter_context(Progress()).reading if sys.stderr.isatty() else None
    reading, sheet = reading_options(options), None
    if options.is_saved:
        model = _saved_model(options.file)
    else:
        sheet = open_sheet(options.file, reading, progress, cleanup)
        model = _fitted_model(sheet, options)
        reading = replace(reading, header=None, last=None)  # They describe the fitted file only.

    results = _results_of_fit(model, sheet, options)
    if options.predict:
        new = open_sheet(options.predict, reading, progress, cleanup)
        results["predictions"] = _predictions(model, new, options.level)
        is_logistic = model.result().fits[0].family.name == "binomial"
        results["predicted"] = "probability" if is_logistic else model.response_names()[0]
    if options.inverse is not None:
        results["inverse"] = _inverse(model, options)
    if options.source:
        results["source"] = to_source(model, options.source)

    texts = {}
    if options.plot:
        texts[options.plot] = str(plot(model, sheet))
    if options.save:
        texts[options.save] = json.dumps(model.to_dict()) + "\n"
    write_whole(texts)
    return results


def _saved_model(path: str) -> Any:
    try:
        saved = json.loads(Path(path).read_bytes())
    except (ValueError, RecursionError):
        raise ValueError(f"{path} is not a saved model: give a file made by --save") from None
    return from_dict(saved)


def _fitted_model(sheet: Table, options: argparse.Namespace) -> Any:
    fit = logit if options.logistic else lm
    if options.formula is not None:
        return fit(options.formula, sheet, options.weights)
    formula = _last_on_the_rest(sheet, [options.weights, options.cluster])
    try:
        return fit(formula, sheet, options.weights)
    except ValueError as error:
        raise ValueError(f"{error} (no formula was given, so this was {shown(formula)})") from None


def _last_on_the_rest(sheet: Table, set_aside: list[str | None]) -> str:
    """set_aside holds options that may name a column, which then has another job."""
    aside = [sheet.names[j] for text in set_aside if text for j in sheet.matches(text.strip("`"))]
    names = [name for name in sheet if name not in aside]
    if len(names) < 2:
        raise ValueError(
            f"{sheet.title} has only the column {shown(''.join(names))}: "
            "give two or more, or a --delimiter, or a formula"
        )
    response, *left_out = [Expression("column", text=name).label for name in [names[-1], *aside]]
    return " - ".join([f"{response} ~ .", *left_out])


def _results_of_fit(model: Any, sheet: Table | None, options: argparse.Namespace) -> dict[str, Any]:
    results: dict[str, Any] = {"equation": str(model), "dropped": getattr(model, "dropped", 0)}
    if len(model.result().fits) > 1:
        raise ValueError("the model has several y columns: use it from Python")
    if options.robust or options.cluster:
        results["summary"] = robust_summary(
            model, sheet, cluster=options.cluster, level=options.level
        )
        results["errors"] = "clustered" if options.cluster else "HC3"
        if options.anova or options.predict or options.inverse is not None:
            results["summary"].notes.append("The tests and limits below are not robust ones.")
    elif model.result().fits[0].inference:
        results["summary"] = summary(model, options.level)
    if sheet is not None:
        results["formula"] = model.formula
        if options.formula is None:
            note = (
                f"No formula was given, so the last column is fitted on the rest: {model.formula}"
            )
            results["summary"].notes.insert(0, note)
    if options.explain:
        results["explanation"] = explain_data(model.observed(sheet, None, None).data)
    if options.anova:
        results["anova"] = anova(model)
    if options.diagnose:
        results["diagnosis"] = diagnose(model, sheet)
    return results


def _predictions(model: Any, sheet: Table, level: float) -> list[dict[str, float]]:
    fit = model.result().fits[0]
    new: Any = sheet
    if not model.holds_response:  # It was saved from Python with no formula, so it takes lists.
        wanted = {predictor.name: "" for predictor in model.predictors()}
        _, new = rows_to_predict(sheet.for_prediction({}), wanted)
    if fit.inference is None:
        rows = model.new_rows(new)
        return [{"fit": y} for y in fit.family.inverse_link(fit.predict(rows.columns, rows.count))]
    kind = "confidence" if fit.family.name == "binomial" else "prediction"
    intervals = predict_interval(model, new, level, kind)
    return [{"fit": middle, "low": low, "high": high} for middle, low, high in intervals]


def _inverse(model: Any, options: argparse.Namespace) -> dict[str, Any]:
    between = options.between and [_number_or_date(text) for text in options.between]
    x, low, high = inverse_predict(model, options.inverse, options.level, between=between)
    name = model.predictors()[0].name
    reading = {"response": model.response_names()[0], "y": options.inverse}
    return {**reading, "name": name, "x": x, "low": low, "high": high}


def _number_or_date(text: str) -> Any:
    try:
        return float(text)
    except ValueError:
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            raise ValueError(f"--between has {shown(text)}: give a number or YYYY-MM-DD") from None
