"""One line of progress on standard error, shown only on a terminal.

rich's live display would redraw it for each printed line, which takes longer than most solves.
"""

import os
import sys
import time

REDRAW_SECONDS = 0.1


class StatusLine:
    """Redrawn in place with the time so far. Clear it before printing anything else."""

    def __init__(self) -> None:
        self._enabled = sys.stderr.isatty()
        self._started = self._drawn_at = time.monotonic()
        self._length = 0

    def show(self, text: str) -> None:
        now = time.monotonic()
        if not self._enabled or now - self._drawn_at < REDRAW_SECONDS:
            return
        self._drawn_at = now
        minutes, seconds = divmod(int(now - self._started), 60)
        # A line that wraps could not be taken back.
        room = (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1
        self._draw(f"{minutes}:{seconds:02}  {text}"[:room])

    def clear(self) -> None:
        if self._length:
            self._draw("")

    def _draw(self, text: str) -> None:
        covered = self._length
        self._length = len(text)
        sys.stderr.write(f"\r{text:{covered}}\r")
        sys.stderr.flush()
