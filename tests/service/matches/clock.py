"""The time of matches, in the hands of a test."""

from inarow_service.matches.store.database import LONGEST_SILENCE_MS


class Clock:
    def __init__(self):
        self.now = 1_800_000_000_000

    def jump(self, milliseconds):
        """Time in which no server ran."""
        self.now += milliseconds

    async def run(self, api, milliseconds):
        """Time in which this server stayed in touch with its store, as a running one does."""
        end = self.now + milliseconds
        while self.now < end:
            self.now = min(self.now + LONGEST_SILENCE_MS, end)
            await api.call("GetRating", player_id="0" * 32)
