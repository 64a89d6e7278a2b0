"""One line of progress on standard error, shown only on a terminal.

rich's live display would redraw it for each printed line, which takes longer than most solves.
"""

import os
import sys
import threading
import time

REDRAW_SECONDS = 0.1


class StatusLine:
    """Redrawn by a thread with the time so far. Clear it before printing anything else."""

    def __init__(self) -> None:
        self.text = ""
        self._drawn = ""
        self._lock = threading.Lock()
        if sys.stderr.isatty():
            threading.Thread(target=self._keep_drawing, daemon=True).start()

    def clear(self) -> None:
        with self._lock:
            self.text = ""
            self._draw("")

    def _keep_drawing(self) -> None:
        started = time.monotonic()
        while True:
            time.sleep(REDRAW_SECONDS)
            minutes, seconds = divmod(int(time.monotonic() - started), 60)
            with self._lock:
                if self.text:
                    # A line that wraps could not be taken back.
                    room = (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1
                    self._draw(f"{minutes}:{seconds:02}  {self.text}"[:room])

    def _draw(self, text: str) -> None:
        if text != self._drawn:
            print(f"\r{text:{len(self._drawn)}}", end="\r", file=sys.stderr, flush=True)
            self._drawn = text
