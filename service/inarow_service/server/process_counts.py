"""The metrics of --processes. A lone server has them too, so that one alert fits all."""

from collections.abc import Callable, Iterator

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector


class ProcessCounts(Collector):
    def __init__(self, serving_and_replaced: Callable[[], tuple[int, int]]) -> None:
        self._count = serving_and_replaced

    def collect(self) -> Iterator[Metric]:
        serving, replaced = self._count()
        yield GaugeMetricFamily("inarow_processes", "Processes that take calls.", serving)
        yield CounterMetricFamily(
            "inarow_process_replacements", "Processes that died or froze.", replaced
        )
