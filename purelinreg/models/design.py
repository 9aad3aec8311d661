"""Designs: how rows become the columns that are fitted, and what the terms are called."""

lazy from collections.abc import Sequence
lazy from datetime import date
lazy from typing import Any

from ..data.columns import Column
from ..data.dataset import Data
from ..data.inputs import Cells


class ModelTerm:
    """What a table of tests treats as one thing. columns holds its positions among the slopes."""

    def __init__(self, name: str, columns: list[int]) -> None:
        self.name, self.columns = name, columns


class Predictor:
    """A column of the user's X: a factor if it has levels, and days if it has a day_zero.

    is_zoned says that its times had a zone, so that the days are in UTC.
    """

    def __init__(
        self,
        name: str,
        levels: list[str] | None = None,
        day_zero: date | None = None,
        is_zoned: bool = False,
    ) -> None:
        self.name, self.levels, self.day_zero, self.is_zoned = name, levels, day_zero, is_zoned


class NewRows:
    """The model's columns for rows to predict. single says that one row came without its list."""

    def __init__(self, columns: Sequence[Column], count: int, single: bool) -> None:
        self.columns, self.count, self.single = columns, count, single


class Observed:
    """Rows with their y, as the fit saw them or would have.

    data holds the model's columns, and responses each y before any link. values holds each
    predictor's numbers or levels, and clusters a label for each row if they were asked for. Of the
    rows given, indices says which were kept. positions and unit say what to call those in a
    message: "row" 0, or "line" 2 of a file.
    """

    def __init__(self, data: Data, responses: Sequence[Column], values: Sequence[Any]) -> None:
        self.data, self.responses, self.values = data, responses, values
        self.clusters: Cells | None = None
        self.given, self.unit = data.rows, "row"
        self.indices: Sequence[int] = range(data.rows)
        self.positions: Sequence[int] = range(data.rows)
