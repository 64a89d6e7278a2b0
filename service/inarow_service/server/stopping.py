"""The request to stop."""

import asyncio
import signal


class StopRequest:
    """`at_once` skips the drain delay. Make it in the event loop, which then takes the signals."""

    def __init__(self) -> None:
        self.asked = asyncio.Event()
        self.at_once = asyncio.Event()
        self._signals = 0
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, self._on_signal, number)

    def ask(self, *, at_once: bool) -> None:
        if at_once:
            self.at_once.set()
        self.asked.set()

    def delay(self, usual: float) -> float:
        return 0.0 if self.at_once.is_set() else usual

    def _on_signal(self, number: int) -> None:
        """Ctrl-C, or a second signal, comes from someone who will not wait."""
        self._signals += 1
        self.ask(at_once=number == signal.SIGINT or self._signals > 1)
