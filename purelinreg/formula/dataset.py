"""A formula's rows as input for a fit: all at once, or a chunk at a time if they are many."""

from __future__ import annotations

from collections.abc import Iterator

from ..data.data import Data, Dataset
from ..data.rounding import UNROUNDED, Rounding, rounding_of
from ..data.source import Chunk
from ..data.tables import Layout
from .design import Design
from .rows import Rows, joined_chunks

MOST_CELLS_HELD = 100_000
ROWS_JUDGED_IN_A_CHUNK = 64


def chunk_data(design: Design, rows: Rows, chunk: Chunk, labels: bool = False) -> Data:
    """With labels, the response may be text."""
    y = rows.response_labels(design, chunk) if labels else rows.response_values(design, chunk)
    columns, weights = design.columns(chunk, rows.source), rows.weight_values(design, chunk)
    return Data(columns, [y], weights, design.intercept, *_layouts(design))


def formula_dataset(design: Design, rows: Rows) -> Dataset:
    """Sums add up chunk by chunk, so a long file need not be held."""
    chunks, cells = [], 0
    for positions, columns in rows.chunks():
        if cells > MOST_CELLS_HELD:
            return ChunkedData(design, rows)
        chunks.append((positions, columns))
        cells += len(positions) * len(columns)
    return chunk_data(design, rows, chunks[0] if len(chunks) == 1 else joined_chunks(chunks))


class ChunkedData(Dataset):
    """Rows that are read again for each pass. Their rounding is noted as they go by."""

    def __init__(self, design: Design, rows: Rows) -> None:
        self.design, self.rows, self.has_intercept = design, rows, design.intercept
        self.x, self.y = _layouts(design)
        self.seen = [UNROUNDED] * len(self.x.labels)

    def chunks(self) -> Iterator[Data]:
        for count, chunk in enumerate(self.rows.chunks()):
            data = chunk_data(self.design, self.rows, chunk)
            for j, (rounding, column) in enumerate(zip(self.seen, data.columns)):
                if rounding.whole or count % 16 == 0:  # Digits are slow to count.
                    self.seen[j] = rounding.merged(rounding_of(column[0:ROWS_JUDGED_IN_A_CHUNK]))
            yield data

    def roundings(self) -> list[Rounding]:
        return self.seen


def _layouts(design: Design) -> tuple[Layout, Layout]:
    x = Layout(design.names(), shared=design.shared_variables())
    return x, Layout([design.response.label], flat=True)
