"""The Prometheus metrics of hosted matches. No label takes a value from a request."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from inarow_service.matches.domain.record import EndReason, MatchRecord, Status

_KINDS = ("ai", "invite", "random", "stand_in", "rematch")
_ABANDONED = "abandoned"
_COMMIT_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)


class MatchMetrics:
    def __init__(self, registry: CollectorRegistry) -> None:
        def gauge(name: str, meaning: str) -> Gauge:
            return Gauge(name, meaning, registry=registry)

        self.store_up = gauge("inarow_match_store_up", "1 while the match store takes writes.")
        self.open_matches = gauge("inarow_matches_open", "Open matches in the whole store.")
        self.watchers = gauge("inarow_match_watchers", "Match streams on this server.")
        self.waiting_players = gauge(
            "inarow_match_waiting_players", "Players who wait for an opponent on this server."
        )
        self.commit_duration = Histogram(
            "inarow_match_commit_duration_seconds",
            "Time to make a change of a match durable, the wait for the database included.",
            buckets=_COMMIT_BUCKETS,
            registry=registry,
        )
        self._moves = Counter("inarow_match_moves", "Moves played in matches.", registry=registry)
        self._started = Counter(
            "inarow_matches_started", "Matches in which play began.", ["kind"], registry=registry
        )
        self._ended = Counter(
            "inarow_matches_ended", "Matches that ended.", ["reason"], registry=registry
        )
        for kind in _KINDS:
            self._started.labels(kind)
        for reason in (*(reason.name.lower() for reason in EndReason), _ABANDONED):
            self._ended.labels(reason)

    def count_start(self, kind: str) -> None:
        self._started.labels(kind).inc()

    def count_change(self, before: MatchRecord, after: MatchRecord) -> None:
        if after.position.ply > before.position.ply:
            self._moves.inc()
        if before.status is Status.WAITING and after.status is Status.PLAYING:
            self.count_start("invite")
        elif before.is_open and not after.is_open:
            reason = after.end_reason.name.lower() if after.end_reason else _ABANDONED
            self._ended.labels(reason).inc()
        elif after.next_match_id != before.next_match_id:
            self.count_start("rematch")
