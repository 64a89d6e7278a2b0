"""The metrics of several processes, as those of one server.

prometheus_client's multiprocess mode needs a writable folder, and cannot read a gauge on demand.
"""

import operator
from collections.abc import Callable, Iterable, Iterator

from prometheus_client import Metric
from prometheus_client.registry import Collector
from prometheus_client.samples import Sample

_CUMULATIVE = ("counter", "histogram")
# Every other metric is summed.
_COMBINERS: dict[str, Callable[[float, float], float]] = {
    "inarow_build": max,
    "inarow_match_store_up": min,
    "inarow_matches_open": max,
    "process_start_time_seconds": min,
}


class Totals(Collector):
    """The event loop writes and a scrape's thread reads, so the reports are replaced whole."""

    def __init__(self, own: Collector) -> None:
        self._own = own
        # By member. None holds what dead members had counted, so that no counter goes down.
        self._reports: dict[int | None, list[Metric]] = {None: []}

    def update(self, member: int, metrics: list[Metric]) -> None:
        self._reports = {**self._reports, member: metrics}

    def retire(self, member: int) -> None:
        reports = dict(self._reports)
        counted = [metric for metric in reports.pop(member, []) if metric.type in _CUMULATIVE]
        self._reports = reports | {None: list(_combine([reports[None], counted]))}

    def collect(self) -> Iterator[Metric]:
        return _combine([*self._reports.values(), self._own.collect()])


def _combine(reports: Iterable[Iterable[Metric]]) -> Iterator[Metric]:
    families: dict[str, tuple[Metric, dict[object, Sample]]] = {}
    for report in reports:
        for metric in report:
            _, samples = families.setdefault(metric.name, (metric, {}))
            combine = _COMBINERS.get(metric.name, operator.add)
            for sample in metric.samples:
                key = sample.name, *sample.labels.items()
                if (earlier := samples.get(key)) is None:
                    samples[key] = sample
                else:
                    samples[key] = sample._replace(value=combine(earlier.value, sample.value))
    for first, samples in families.values():
        total = Metric(first.name, first.documentation, first.type)
        total.samples = list(samples.values())
        yield total
