"""An answer for each new row: y from x for --predict, and x from y for --inverse and --unknowns."""

import re
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import nan
from typing import Any
from warnings import warn
lazy from statistics import fmean, geometric_mean

from ..data.cells import shown
from ..data.expression import Expression
from ..data.notes import DataWarning
from ..files.source import Chunk, Excerpt, Wanted
from ..files.table import Table
from ..formula.design import FormulaDesign
from ..formula.evaluate import Evaluator, compared_text, part_of_chunk
from ..formula.parse import columns_wanted
from ..formula.times import Calendar
from ..models.design import Predictor
from ..models.info import ModelInfo
from ..models.model import Model, info_of
from ..stats.calibration import NoRootError, as_fitted, as_given, inverse_predict
from ..stats.intervals import predict_interval
from ..stats.printing import limit_titles
from .sheet import Entry, Heading, Sheet, entry_text

type Answer = tuple[Entry, ...]  # A value, and an entry for each of _headings_after_value.
type Groups = Mapping[Any, Model]  # By level. Without --by, the one model is under None.
# Each row's line, its cells, and a list that holds its reading, or is empty if that is missing.
type Readings = Iterator[tuple[int, list[str], list[float]]]
_NO_ANSWER = nan, nan, nan, None, ""


def predictions(models: Groups, table: Table, options: Namespace) -> Sheet:
    """The table for --predict. A row with a missing value gets no prediction."""
    info = info_of(next(iter(models.values())), "--predict")
    table = _for_model(table, info)
    wanted = _columns_to_predict_from(info, table)
    if options.by is not None:  # If the fit's groups were text, read "01" here as text too.
        wanted.setdefault(options.by, "text" if str in map(type, models) else "labels")
    model_of = {compared_text(level): model for level, model in models.items()}

    def rows() -> Iterator[Sequence[Entry]]:
        count, unfitted = 0, set()
        for chunk, block in zip(table.chunks(wanted), table.blocks(), strict=True):
            answers: dict[int, Answer] = {}
            for group, members in _complete_rows(chunk, options.by).items():
                if group in model_of:
                    part = Excerpt(table, part_of_chunk(chunk, members))
                    found = _predicted(model_of[group], part, options.level)
                    answers.update(zip(members, found, strict=True))
                else:
                    unfitted.add(group)
            for row, cells in enumerate(zip(*block.columns, strict=True)):
                count += 1
                yield count, *cells, *answers.get(row, _NO_ANSWER)
        if unfitted:
            groups = f"the groups {shown(sorted(unfitted))}, which were not fitted"
            warn(f"{table.title} gets no answers in {groups}", DataWarning, stacklevel=1)

    headings = [Heading(text="New row"), *[Heading(csv=name) for name in table.names]]
    headings += [Heading("fit", "fit", predicted_name(info)), *_headings_after_value(options.level)]
    return Sheet(headings, rows(), table.decimal_mark(wanted))


def predicted_name(info: ModelInfo) -> str:
    return "probability" if info.family.link == "logit" else info.response_names()[0]


def _columns_to_predict_from(info: ModelInfo, table: Table) -> Wanted:
    design = info.design
    if not isinstance(design, FormulaDesign):
        return {x.name: "" for x in design.predictors()}
    weights = design.parsed_weights(table) if info.family.interval_kind == "prediction" else None
    return columns_wanted([weights] if weights else []) | design.coding.wanted()


def _complete_rows(chunk: Chunk, by: str | None) -> dict[str, list[int]]:
    """The indices of the rows with no missing value, grouped by the text in the column `by`."""
    positions, columns = chunk
    gaps = {row for cells in columns.values() for row, cell in enumerate(cells) if cell is None}
    levels = [None] * len(positions) if by is None else columns[by]
    text_of = {level: compared_text(level) for level in set(levels)}
    groups = defaultdict(list)
    for row, level in enumerate(levels):
        if row not in gaps:
            groups[text_of[level]].append(row)
    return groups


def _predicted(model: Model, rows: Excerpt, level: float) -> Iterator[Answer]:
    info, (lines, columns) = info_of(model, "--predict"), rows.chunk
    X = rows if info.design.holds_response else columns
    found: Sequence[tuple[float, float, float]]
    try:
        if info.family.no_inference:
            new = info.design.new_rows(X)
            found = [(y, nan, nan) for y in info.fitted_values(new.columns, new.count)[0]]
        else:
            found = predict_interval(model, X, level, info.family.interval_kind)
    except ValueError as error:  # A model with no formula cites a row's index: give its line.
        if place := re.match(r"X row (\d+)(.*)", str(error)):
            raise ValueError(f"{rows.title} line {lines[int(place[1])]}{place[2]}") from None
        raise
    marks = _range_marks(info.design.predictors(), columns, len(found))
    return ((*values, *mark) for values, mark in zip(found, marks, strict=True))


def inverses(model: Model, options: Namespace) -> Sheet:
    info = info_of(model, "--inverse")
    title = "Reading" if options.replicates == 1 else f"Mean of {options.replicates} readings"
    response, name = _names_of_y_and_x(info)
    rows = [
        (response, y, name, *_inverse(model, y, options.replicates, options))
        for y in options.inverse
    ]
    reading = Heading("y", response, f"{title} of {response}")
    headings = [Heading("response"), reading, Heading("name"), Heading("x", name, name)]
    return Sheet(headings + _headings_after_value(options.level), rows)


def unknowns(model: Model, table: Table, options: Namespace) -> Sheet:
    """An x for each row of the file, or with --sample for the mean of each sample's rows."""
    info = info_of(model, "--unknowns")
    if info.family.link == "logit":
        raise ValueError("a logistic fit has no readings for --unknowns: use --inverse")
    table, (response, name) = _for_model(table, info), _names_of_y_and_x(info)
    left_side, calendar = Expression("column", text=response), Calendar({}, {}, {})
    if isinstance(info.design, FormulaDesign):
        left_side, calendar = info.design.coding.response, info.design.coding.calendar
    wanted, read = columns_wanted([left_side]), _readings(table, left_side, calendar)
    mean = geometric_mean if info.family.link == "log" else fmean  # On the scale that was fitted.

    def answer(place: str, readings: list[float]) -> Answer:
        y = nan
        try:
            if readings:
                y = mean(readings) if len(readings) > 1 else readings[0]
                return y, *_inverse(model, y, len(readings) * options.replicates, options)
        except NoRootError as error:
            warn(f"{table.title} {place}: {error}", DataWarning, stacklevel=1)
        except ValueError as error:
            raise ValueError(f"{table.title} {place}: {error}") from None
        return y, *_NO_ANSWER

    rows: Iterator[Sequence[Entry]]
    if options.sample is None:
        headings = [Heading("line", text="Line"), *[Heading(csv=each) for each in table.names]]
        headings.append(Heading("y", text=response))
        rows = ((line, *cells, *answer(f"line {line}", readings)) for line, cells, readings in read)
    else:
        headings = [Heading("sample", options.sample, options.sample)]
        headings += [Heading("replicates", "replicates", "Readings")]
        headings.append(Heading("y", response, f"Mean {response}"))
        rows = (
            (sample, len(readings), *answer(f"sample {shown(sample)}", readings))
            for sample, readings in _samples(read, table, options.sample).items()
        )
    headings += [Heading("x", name, name), *_headings_after_value(options.level)]
    return Sheet(headings, rows, table.decimal_mark(wanted))


def _readings(table: Table, response: Expression, calendar: Calendar) -> Readings:
    for chunk, block in zip(table.chunks(columns_wanted([response])), table.blocks(), strict=True):
        values = Evaluator(chunk, table, calendar).where_known(response)
        for (line, cells), y in zip(block.rows(), values, strict=True):
            yield line, cells, [] if y is None else [float(y)]


def _samples(read: Readings, table: Table, column: str) -> dict[str, list[float]]:
    place, samples = table.find(column), defaultdict[str, list[float]](list)
    for line, cells, readings in read:
        if sample := cells[place].strip():
            samples[sample] += readings
        elif readings:
            raise table.fault(line, column, None, "name the sample in each of its rows")
    return samples


def _inverse(model: Model, y: float, replicates: int, options: Namespace) -> Answer:
    found = inverse_predict(model, y, options.level, between=options.between, replicates=replicates)
    (x,) = info_of(model, "--inverse").design.predictors()
    (mark,) = _range_marks([x], {x.name: [found.x]}, 1)
    return *found, *mark


def _names_of_y_and_x(info: ModelInfo) -> tuple[str, str]:
    """The names of y and x. If there is not exactly one x, inverse_predict raises the error."""
    return info.response_names()[0], ", ".join(x.name for x in info.design.predictors())


def _range_marks(
    predictors: list[Predictor], columns: dict[str, list[Any]], count: int
) -> list[tuple[bool | None, str]]:
    """For each row, whether some predictor is outside its fitted range, and the same in words."""
    ranges = {x: x.range for x in predictors if x.range}
    if not ranges and not all(x.levels for x in predictors):
        return [(None, "not known")] * count
    marks: list[tuple[bool | None, str]] = [(False, "")] * count
    for x, (low, high) in ranges.items():
        ends = [entry_text(as_given(float(end), x)).removesuffix(" 00:00") for end in (low, high)]
        mark = True, f"outside ({x.name} {' to '.join(ends)})"
        for row, cell in enumerate(columns[x.name]):
            value = as_fitted(cell, x)
            if value is None or not low <= value <= high:  # None is a date outside years 1 to 9999.
                marks[row] = mark
    return marks


def _headings_after_value(level: float) -> list[Heading]:
    low, high = limit_titles(level)
    limits = [Heading("low", "low", low), Heading("high", "high", high)]
    return [*limits, Heading("outside", "outside"), Heading(text="Fitted range")]


def _for_model(table: Table, info: ModelInfo) -> Table:
    """The new rows, to be read as the model's own file was."""
    conventions = info.design.reading.conventions if isinstance(info.design, FormulaDesign) else {}
    return table.for_prediction(conventions or {})
