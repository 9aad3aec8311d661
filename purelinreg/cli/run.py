"""The command line's work: a file and a formula in, and results out.

Everything is worked out before anything is written, so a mistake leaves no output behind.
"""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import replace
from io import StringIO
from pathlib import Path
from typing import TextIO
from warnings import catch_warnings, warn

from ..data.caller import AT_THE_SHELL
from ..data.cells import shown
from ..data.expression import Expression
from ..data.notes import DataWarning, Note
from ..files.table import Table
from ..formula.evaluate import level_name
from ..formula.lm import FormulaModel, GroupModels, lm, lm_by, logit
from ..models.model import Model, info_of
from ..stats.printing import table_text
from ..stats.summary import Coefficient, summary
from .options import parsed_options, reading_options
from .sheet import Heading, Sheet, as_json
from .streams import (
    csv_page,
    fail,
    opened_table,
    print_error,
    print_page,
    progress_line,
    title_of,
    write_whole,
)
lazy from ..export.explain import explain_data
lazy from ..export.plots import plot
lazy from ..export.source_code import to_source
lazy from ..saving.loading import from_dict
lazy from ..stats.anova import anova
lazy from ..stats.checks import diagnose
lazy from ..stats.comparison import compare
lazy from ..stats.robust import robust_summary
lazy from .answers import inverses, predicted_name, predictions, unknowns

type Results = dict[str, object]  # Each result by its JSON key, in the order of printing.
type Texts = dict[str, str]  # What to write, by the name of each file.
_COEFFICIENT_HEADINGS = [Heading(csv=name) for name in ("term", *Coefficient._fields)]


def main(arguments: list[str] | None = None) -> None:
    """Run the command. Failure raises SystemExit, since a zipapp discards a returned status."""
    options = parsed_options(sys.argv[1:] if arguments is None else arguments)
    if sys.stdout is None:
        fail("standard output is closed: send it to a file or a terminal")
    watcher = progress_line() if sys.stderr and sys.stderr.isatty() else nullcontext()
    try:
        with AT_THE_SHELL.set(True), ExitStack() as cleanup:
            recorder = catch_warnings(record=True, action="always", category=DataWarning)
            with recorder as warnings, watcher as progress:
                results, texts = _worked_out(options, progress, cleanup)
                page = _page_of(results, options, cleanup)
            write_whole(texts)
            for warning in warnings:
                print_error(f"warning: {warning.message}")
            print_page(page, "utf-8" if options.csv else None)
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        remedy = "; check the path" if isinstance(error, FileNotFoundError) else ""
        fail(f"{error.filename or title_of(options.file)}: {error.strerror}{remedy}")
    except (ValueError, OverflowError) as error:
        paths = filter(None, [options.file, options.predict, options.unknowns])
        is_placed = any(title_of(path) in str(error) for path in paths)
        fail(str(error) if is_placed else f"{title_of(options.file)}: {error}")


def _worked_out(
    options: Namespace, progress: Callable[[int], None] | None, cleanup: ExitStack
) -> tuple[Results, Texts]:
    reading, table = reading_options(options), None
    if not options.is_saved:
        table = opened_table(options.file, reading, progress, cleanup)
        reading = replace(reading, header=None, last=None)  # They describe the fitted file only.
    fitted = _saved_model(options.file) if table is None else _fitted(table, options)
    model: Model
    if isinstance(fitted, GroupModels):
        model, results = next(iter(fitted.values())), _results_by_group(fitted, options)
    else:
        model, results = fitted, _results_of_fit(fitted, table, options)
    info = info_of(model, "the command line")
    if options.explain:
        results = {"explanation": explain_data(info.observed(table, None, None).data), **results}
    if options.anova:
        if info.family.link == "logit":  # Only a saved model gets this far.
            raise ValueError("--anova is for least squares, and this fit is logistic: leave it out")
        results["anova"] = anova(model)
    if options.diagnose:
        results["diagnosis"] = diagnose(model, table)
    if options.predict:
        new = opened_table(options.predict, reading, progress, cleanup)
        models = fitted if isinstance(fitted, GroupModels) else {None: model}
        results["predictions"] = predictions(models, new, options)
        if options.json:
            results["predicted"] = predicted_name(info)
    if options.inverse:
        sheet = inverses(model, options)
        is_one_object = options.json and len(options.inverse) == 1
        results["inverse"] = sheet.records()[0] if is_one_object else sheet
    if options.unknowns:
        new = opened_table(options.unknowns, reading, progress, cleanup)
        results["unknowns"] = unknowns(model, new, options)
    if options.source:
        name = "inverse" if options.inverts_source else "predict"
        results["source"] = to_source(model, options.source, name, inverse=options.inverts_source)

    texts: Texts = {}
    if options.plot:
        texts[options.plot] = plot(model, table, x_label=options.x_label, y_label=options.y_label)
    if options.save:
        texts[options.save] = json.dumps(model.to_dict()) + "\n"
    return results, texts


def _page_of(results: Results, options: Namespace, cleanup: ExitStack) -> TextIO:
    """The text for standard output, as a file that is ready to be read."""
    *_, last = results.values()
    if options.csv and isinstance(last, Sheet):
        return csv_page(last, cleanup)
    if options.json:
        return StringIO(json.dumps(as_json(results), indent=2) + "\n")
    if options.source:  # The code is printed alone, so that it can be redirected to a file.
        return StringIO(str(last))
    if options.is_saved and isinstance(last, Sheet):  # The summary was seen when it was fitted.
        del results["summary"]
    return StringIO("\n\n".join(map(str, results.values())) + "\n")


def _saved_model(path: str) -> Model:
    try:
        saved = json.loads(Path(path).read_bytes())
    except ValueError, RecursionError:
        saved = None
    if not isinstance(saved, dict) or type(saved.get("format")) is not int:
        raise ValueError(f"{path} is not a saved model: give a file made by --save")
    return from_dict(saved)


def _fitted(table: Table, options: Namespace) -> Model | GroupModels:
    weights, where = options.weights, options.where
    with _formula_for(table, options) as formula:
        if options.by is not None:
            return lm_by(
                formula, table, options.by, weights, subset=where, skip=options.skip_groups
            )
        return (logit if options.logistic else lm)(formula, table, weights, subset=where)


@contextmanager
def _formula_for(table: Table, options: Namespace) -> Iterator[str]:
    """Yield the given formula, or else "last column ~ .", which is then quoted in any error."""
    if options.formula is not None:
        yield options.formula
        return
    other_jobs = filter(None, [options.weights, options.cluster, options.by])
    aside = [table.names[j] for text in other_jobs for j in table.matches(text.strip("`"))]
    names = [name for name in table if name not in aside]
    if len(names) < 2:
        raise ValueError(
            f"{table.title} has only the column {shown(''.join(names))}: "
            "give two or more, or a --delimiter, or a formula"
        )
    response, *left_out = [Expression("column", text=name).label for name in [names[-1], *aside]]
    formula = " - ".join([f"{response} ~ .", *left_out])
    try:
        yield formula
    except ValueError as error:
        raise ValueError(f"{error} (no formula was given, so this was {shown(formula)})") from None


def _results_of_fit(model: Model, table: Table | None, options: Namespace) -> Results:
    info = info_of(model, "the command line")
    if len(info.fits) > 1:
        raise ValueError("the model has several y columns: use it from Python")
    results: Results = {"equation": str(model), "dropped": getattr(model, "dropped", 0)}
    if info.family.no_inference:  # Ridge and the like have no summary, so show the equation.
        if options.csv:
            terms = ["(Intercept)", *info.design.column_names()][info.fits[0].first_column :]
            rows = zip(terms, info.fits[0].coefficients(), strict=True)
            return {"summary": Sheet(_COEFFICIENT_HEADINGS[:2], rows)}
        return results if options.json else {"summary": model}
    if options.robust is None and options.cluster is None:
        result = summary(model, options.level)
    else:
        kind, cluster = options.robust or None, options.cluster
        result = robust_summary(model, table, kind=kind, cluster=cluster, level=options.level)
        results["errors"] = "clustered" if cluster else kind or "HC3"
        if options.anova or options.predict or options.inverse or options.unknowns:
            result.notes.append("The tests and limits below are not robust ones.")
    if isinstance(model, FormulaModel):
        results["formula"] = model.formula
    if options.formula is None and not options.is_saved:
        note = "No formula was given, so the last column is fitted on the rest"
        result.notes.insert(0, f"{note}: {results['formula']}")
    if options.csv:
        for note in filter(_counts_lost_rows, result.notes):
            warn(note, DataWarning, stacklevel=1)
        return {"summary": Sheet(_COEFFICIENT_HEADINGS, [[*row.values()] for row in result])}
    return {**vars(result), **results} if options.json else {"summary": result}


def _counts_lost_rows(note: str) -> bool:
    """CSV has no place for notes, but these are given as warnings, so that no loss is silent."""
    return isinstance(note, Note) and note.kind in ("missing", "after last")


def _results_by_group(models: GroupModels, options: Namespace) -> Results:
    named = {level_name(level): model for level, model in models.items()}
    skipped = {level_name(level): reason for level, reason in models.skipped.items()}
    if options.json:
        groups = {name: _results_of_fit(model, None, options) for name, model in named.items()}
        return {"by": options.by, "groups": groups, "skipped": skipped}
    summaries = {name: summary(model, options.level) for name, model in named.items()}
    remarks = [f"Left out: the group {shown(name)} ({why})." for name, why in skipped.items()]
    groups_with: dict[str, list[str]] = {}
    for name, result in summaries.items():
        for note in result.notes:
            # The rows outside a group's subset are only the other groups.
            if not (isinstance(note, Note) and note.kind == "outside subset"):
                groups_with.setdefault(note, []).append(name)
    for note, names in groups_with.items():
        if _counts_lost_rows(note) or not options.csv:
            whose = "every group" if len(names) == len(named) else ", ".join(names)
            remarks.append(f"For {whose}: {note}")
    if options.csv:
        for remark in remarks:
            warn(remark, DataWarning, stacklevel=1)
        rows = [[name, *row.values()] for name, result in summaries.items() for row in result]
        return {"groups": Sheet([Heading(csv=options.by), *_COEFFICIENT_HEADINGS], rows)}
    where = "" if options.where is None else f", where {options.where}"
    formula = next(iter(named.values())).formula
    remarks.insert(0, f"{formula} is fitted to each {options.by} alone{where}.")
    comparison = replace(compare(summaries), notes=[])  # The remarks say how the groups differ.
    return {"groups": f"{comparison}\n{table_text([], remarks)}"}
