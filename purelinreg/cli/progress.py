"""A line on the terminal that shows a long job to be alive, and what it is doing."""

from __future__ import annotations

import sys
import threading
import time

QUIET_SECONDS = 0.5  # Before anything is shown.
TICK_SECONDS = 0.25


class Progress:
    """The reader reports its lines. Once it falls silent, the time goes on solving."""

    def __init__(self) -> None:
        self.start = self.last_read = time.monotonic()
        self.done = threading.Event()
        self.ticker = threading.Thread(target=self._tick, daemon=True)

    def __enter__(self) -> Progress:
        self.ticker.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.done.set()
        self.ticker.join()
        self._show("")

    def reading(self, line: int) -> None:
        self.last_read = time.monotonic()
        self._show(f"Reading line {line:,}")

    def _tick(self) -> None:
        while not self.done.wait(TICK_SECONDS):
            silence = time.monotonic() - self.last_read
            if silence > TICK_SECONDS:
                self._show(f"Solving: {silence:.0f} s")

    def _show(self, text: str) -> None:
        if time.monotonic() - self.start > QUIET_SECONDS:
            print(f"\r{text:30}\r", end="", file=sys.stderr, flush=True)
