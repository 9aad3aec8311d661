"""The command line: a file and a formula in, a summary out.

Everything is worked out before anything is written, so a mistake leaves no output behind.
"""

import json
import os
import re
import shutil
import sys
import threading
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import datetime
from itertools import compress
from math import isfinite
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import NoReturn
from warnings import catch_warnings

from .cli_options import parsed_options
from .data.caller import AT_THE_SHELL
from .data.cells import printable, shown
from .data.expression import Expression
from .data.notes import DataWarning, Note
from .export.explain import explain_data
from .export.source_code import to_source
from .files.csv_text import CsvFile, Options
from .files.table import Table
from .formula.design import FormulaDesign
from .formula.evaluate import level_name
from .formula.lm import FormulaModel, lm, lm_by, logit
from .formula.rows import Rows, rows_to_predict, weights_in
from .models.info import ModelInfo
from .models.model import Model, info_of
from .saving.loading import from_dict
from .stats.anova import anova
from .stats.calibration import inverse_predict
from .stats.checks import diagnose
from .stats.comparison import compare
from .stats.intervals import predict_interval
from .stats.printing import aligned, limit_titles, table_text
from .stats.robust import robust_summary
from .stats.summary import summary
lazy from .export.plots import plot

type Results = dict[str, object]  # By the names that they have in JSON, and in the order printed.
QUIET_SECONDS, TICK_SECONDS = 0.5, 0.25  # Before any progress is shown, and between showings.


def main(arguments: list[str] | None = None) -> None:
    """Failure is a SystemExit, not a returned status, which a zipapp would discard."""
    options = parsed_options(sys.argv[1:] if arguments is None else arguments)
    if sys.stdout is None:
        _fail("standard output is closed: send it to a file or a terminal")
    try:
        with AT_THE_SHELL.set(True), ExitStack() as cleanup:
            recorder = catch_warnings(record=True, action="always", category=DataWarning)
            warnings = cleanup.enter_context(recorder)
            results = _worked_out(options, cleanup)
        for warning in warnings:
            _print_error(f"warning: {warning.message}")
        _print_out(json.dumps(_as_json(results), indent=2) if options.json else _as_page(results))
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        remedy = "; check the path" if isinstance(error, FileNotFoundError) else ""
        _fail(f"{error.filename or _title_of(options.file)}: {error.strerror}{remedy}")
    except (ValueError, OverflowError) as error:
        titles = [_title_of(path) for path in (options.file, options.predict) if path]
        is_placed = any(title in str(error) for title in titles)
        _fail(str(error) if is_placed else f"{titles[0]}: {error}")


def _worked_out(options: Namespace, cleanup: ExitStack) -> Results:
    is_watched = sys.stderr and sys.stderr.isatty()
    progress = cleanup.enter_context(_progress_line()) if is_watched else None
    reading, table = _reading_options(options), None
    if options.is_saved:
        model = _saved_model(options.file)
    else:
        table = _opened_table(options.file, reading, progress, cleanup)
        reading = replace(reading, header=None, last=None)  # They describe the fitted file only.
        with _formula_for(table, options) as formula:
            if options.by is not None:
                return _results_by_group(formula, table, options)
            fit = logit if options.logistic else lm
            model = fit(formula, table, options.weights, subset=options.where)

    info, results = info_of(model, "the command line"), _results_of_fit(model, table, options)
    if options.explain:
        results = {"explanation": explain_data(info.observed(table, None, None).data), **results}
    if options.anova:
        results["anova"] = anova(model)
    if options.diagnose:
        results["diagnosis"] = diagnose(model, table)
    if options.predict:
        new = _opened_table(options.predict, reading, progress, cleanup)
        results |= _predictions(model, info, new, options)
    if options.inverse:
        results["inverse"] = _inverse_answers(model, info, table, options)
    if options.source:
        results["source"] = to_source(model, options.source)

    texts: dict[str, str] = {}
    if options.plot:
        texts[options.plot] = plot(model, table, x_label=options.x_label, y_label=options.y_label)
    if options.save:
        texts[options.save] = json.dumps(model.to_dict()) + "\n"
    _write_whole(texts)
    return results


@contextmanager
def _formula_for(table: Table, options: Namespace) -> Iterator[str]:
    """The one given, or else the last column on the rest, which an error then spells out."""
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
    if info.family.no_inference:  # Such as Ridge, whose equation must stand for a summary.
        return results if options.json else {"summary": model}
    if options.robust is None and options.cluster is None:
        result = summary(model, options.level)
    else:
        kind, cluster = options.robust or None, options.cluster
        result = robust_summary(model, table, kind=kind, cluster=cluster, level=options.level)
        results["errors"] = "clustered" if cluster else kind or "HC3"
        if options.anova or options.predict or options.inverse:
            result.notes.append("The tests and limits below are not robust ones.")
    if isinstance(model, FormulaModel):
        results["formula"] = model.formula
    if options.formula is None and not options.is_saved:
        note = "No formula was given, so the last column is fitted on the rest"
        result.notes.insert(0, f"{note}: {results['formula']}")
    return {**vars(result), **results} if options.json else {"summary": result}


def _results_by_group(formula: str, table: Table, options: Namespace) -> Results:
    models = lm_by(formula, table, options.by, options.weights, subset=options.where)
    named = {level_name(level): model for level, model in models.items()}
    if options.json:
        groups = {name: _results_of_fit(model, table, options) for name, model in named.items()}
        return {"by": options.by, "groups": groups}
    summaries = {name: summary(model) for name, model in named.items()}
    groups_with: dict[str, list[str]] = {}
    for name, result in summaries.items():
        for note in result.notes:
            # The rows outside a group's subset are only the other groups.
            if not (isinstance(note, Note) and note.kind == "outside subset"):
                groups_with.setdefault(note, []).append(name)
    where = "" if options.where is None else f", where {options.where}"
    remarks = [f"{formula} is fitted to each {options.by} alone{where}."]
    for note, names in groups_with.items():
        whose = "every group" if len(names) == len(named) else ", ".join(names)
        remarks.append(f"For {whose}: {note}")
    comparison = replace(compare(summaries), notes=[])  # The remarks say how the groups differ.
    return {"groups": f"{comparison}\n{table_text([], remarks)}"}


def _predictions(model: Model, info: ModelInfo, table: Table, options: Namespace) -> Results:
    new: object = table
    if (
        not info.design.holds_response
    ):  # It was saved from Python with no formula, so it takes lists.
        wanted = {predictor.name: "" for predictor in info.design.predictors()}
        _, new = rows_to_predict(table.for_prediction({}), wanted)
    kind = info.family.interval_kind
    heading = [
        "New row",
        "probability" if info.family.link == "logit" else info.response_names()[0],
    ]
    if info.family.no_inference:
        new_rows = info.design.new_rows(new)
        rows = [{"fit": y} for y in info.fitted_values(new_rows.columns, new_rows.count)[0]]
    else:
        found = predict_interval(model, new, options.level, kind)
        rows = [interval._asdict() for interval in found]
        heading += limit_titles(options.level)
    if options.json:
        return {"predictions": rows, "predicted": heading[1]}
    cells = [[str(k), *map(_cell_text, row.values())] for k, row in enumerate(rows, 1)]
    return {"predictions": "\n".join(aligned([heading, *cells]))}


def _inverse_answers(
    model: Model, info: ModelInfo, table: Table | None, options: Namespace
) -> object:
    between = options.between and list(map(_number_or_date, options.between))
    found = [
        inverse_predict(model, y, options.level, between=between, replicates=options.replicates)
        for y in options.inverse
    ]
    design = info.design
    response, name = info.response_names()[0], info.design.predictors()[0].name
    ends = _ends_of(name, design, table) if table and isinstance(design, FormulaDesign) else None
    title = "Reading" if options.replicates == 1 else f"Mean of {options.replicates} readings"
    cells, notes = [[f"{title} of {response}", name, *limit_titles(options.level)]], []
    answers = []
    for y, answer in zip(options.inverse, found):
        outside = ends and (answer.x is None or sorted([*ends, answer.x])[1] != answer.x)
        reading = {"response": response, "y": y, "name": name}
        answers.append({**reading, **answer._asdict(), "outside": outside})
        cells.append(list(map(_cell_text, [y, *answer])))
        if ends and outside:
            fitted = f"the fitted range of {name}, {' to '.join(map(_cell_text, ends))}"
            notes.append(f"The answer for {_cell_text(y)} lies outside {fitted}.")
    if options.json:
        return answers if len(answers) > 1 else answers[0]
    return table_text([cells], notes)


def _ends_of(name: str, design: FormulaDesign, table: Table) -> list[float | datetime]:
    """The least and greatest of a column in the rows that counted, which a model does not keep."""
    rows = Rows(design.coding.formula, table, None, design.weights_text, design.subset_text)
    ends: list[float | datetime] = []
    for chunk in rows.chunks():
        _, columns = chunk
        values = columns[name]
        if rows.weights:
            weights = weights_in(rows.weights, design.coding.evaluator(chunk, table))
            values = list(compress(values, weights))
        if values:
            ends = [min(ends + values), max(ends + values)]
    return ends


def _number_or_date(text: str) -> float | datetime:
    try:
        return float(text)
    except ValueError:
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            raise ValueError(f"--between has {shown(text)}: give a number or YYYY-MM-DD") from None


# Reading.


def _title_of(path: str) -> str:
    return "standard input" if path == "-" else path


def _reading_options(options: Namespace) -> Options:
    named = {"tab": "\t", "\\t": "\t", "space": " "}
    markers = []
    for text in options.missing or []:
        if re.fullmatch(r"-?9+,9+", text):
            remedy = "write one number with a point, or repeat --missing for two"
            raise ValueError(f"--missing is {text!r}, which could be one number or two: {remedy}")
        markers += [marker.strip() for marker in text.split(",")]
    return Options(
        delimiter=named.get(options.delimiter, options.delimiter),
        decimal=options.decimal,
        encoding=options.encoding,
        missing=markers or None,
        dates=options.dates,
        header=options.header,
        last=options.last,
        check=not options.no_check,
    )


def _opened_table(
    path: str, reading: Options, progress: Callable[[int], None] | None, cleanup: ExitStack
) -> Table:
    title = _title_of(path)
    if path == "-" and sys.stdin is None:
        raise ValueError("standard input is closed: give a file, or pipe one in")
    if path == "-" or not os.path.isfile(path):  # A pipe can be read only once, so keep a copy.
        pipe = sys.stdin.buffer if path == "-" else cleanup.enter_context(Path(path).open("rb"))  # noqa: SIM115
        with _blaming(f"copying {title} to {gettempdir()}"):
            path = os.path.join(cleanup.enter_context(TemporaryDirectory()), "input")
            with open(path, "wb") as spool:
                shutil.copyfileobj(pipe, spool)
    try:
        return Table(CsvFile(path, title, reading, progress), hold=False)
    except LookupError:
        raise ValueError(f"--encoding is {reading.encoding!r}: use one such as cp1252") from None


def _saved_model(path: str) -> Model:
    try:
        saved = json.loads(Path(path).read_bytes())
    except ValueError, RecursionError:
        raise ValueError(f"{path} is not a saved model: give a file made by --save") from None
    return from_dict(saved)


@contextmanager
def _progress_line() -> Iterator[Callable[[int], None]]:
    """The reader reports its lines. Once it falls silent, the time goes on solving."""
    start = last_read = time.monotonic()
    done = threading.Event()

    def show(text: str) -> None:
        if time.monotonic() - start > QUIET_SECONDS:
            print(f"\r{text:30}\r", end="", file=sys.stderr, flush=True)

    def reading(line: int) -> None:
        nonlocal last_read
        last_read = time.monotonic()
        show(f"Reading line {line:,}")

    def tick() -> None:
        while not done.wait(TICK_SECONDS):
            if (silence := time.monotonic() - last_read) > TICK_SECONDS:
                show(f"Solving: {silence:.0f} s")

    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield reading
    finally:
        done.set()
        ticker.join()
        show("")


# Writing.


def _as_page(results: Results) -> str:
    if "source" in results:  # Alone, so that it can go straight into a file.
        return str(results["source"]).rstrip("\n")
    return "\n\n".join(map(str, results.values()))


def _cell_text(value: float | datetime | None) -> str:
    if value is None:
        return "no date"
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}"
    return f"{value:.0f}" if 1e7 <= abs(value) < 1e15 else f"{value:.7g}"  # Timestamps stay whole.


def _as_json(value: object) -> object:
    if isinstance(value, float):
        return value if isfinite(value) else None  # JSON has no NaN or infinity.
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    if isinstance(value, list):
        return list(map(_as_json, value))
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    return _as_json(value._asdict() if hasattr(value, "_asdict") else vars(value))


def _write_whole(texts: dict[str, str]) -> None:
    """By way of drafts, so that a failure, such as a full disk, leaves older files as they were."""
    with ExitStack() as cleanup:
        moves = []
        for path, text in texts.items():
            target = Path(os.path.realpath(path))
            # On Windows, a file from a temporary folder would keep its owner-only access.
            draft = target.with_name(f"purelinreg-{os.urandom(6).hex()}.tmp")
            with _blaming(path), draft.open("x", encoding="utf-8") as file:
                cleanup.callback(draft.unlink, missing_ok=True)
                if target.exists():
                    shutil.copymode(target, draft)  # A private file stays private.
                file.write(text)
            moves.append((path, draft, target))
        for path, draft, target in moves:
            with _blaming(path):
                draft.replace(target)


def _print_out(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    try:
        print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)
    except OSError as error:
        # Python would fail again on flushing at exit, unless the text has somewhere to go.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # That is the usual end of "| head".
            _fail(f"standard output: {error.strerror}")


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    """A failed write names no file, or one that the user never gave."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, place) from None


def _print_error(message: str) -> None:
    if sys.stderr:  # Or print would fall back on standard output.
        print(f"purelinreg: {printable(message)}", file=sys.stderr)


def _fail(message: str) -> NoReturn:
    _print_error(message)
    sys.exit(1)
