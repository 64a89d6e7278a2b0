"""The rules and the dashboard, against a real Prometheus that scrapes a loaded server."""

import itertools
import json
import math
import re
import shutil
import threading
import urllib.parse
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
import yaml

from inarow.v1.engine_pb2 import AI_LEVEL_EASY
from inarow.v1.match_pb2 import AiOpponent
from inarow_client import Client
from tests.deploy.programs import DEPLOY, PATIENCE, daemon, free_ports, run, wait_for
from tests.servers import INAROW, running_server

pytestmark = pytest.mark.external

RULES_FILE = DEPLOY / "prometheus" / "rules.yml"
RULES = [
    rule for group in yaml.safe_load(RULES_FILE.read_text())["groups"] for rule in group["rules"]
]
DASHBOARD = json.loads((DEPLOY / "grafana" / "inarow.json").read_text())
TARGETS = {
    f"{panel['title']}/{target['refId']}": target
    for panel in DASHBOARD["panels"]
    for target in panel.get("targets", [])
}
VARIABLES = [each for each in DASHBOARD["templating"]["list"] if each["type"] == "query"]


class Prometheus:
    def __init__(self, address):
        self.address = address

    def get(self, path, **parameters):
        url = f"http://{self.address}/api/v1/{path}?{urllib.parse.urlencode(parameters)}"
        with urllib.request.urlopen(url, timeout=PATIENCE) as response:
            return json.load(response)["data"]

    def series(self, query):
        """Those with a value that could be drawn."""
        found = self.get("query", query=query)["result"]
        return [each for each in found if math.isfinite(float(each["value"][1]))]


@contextmanager
def traffic(server, folder):
    """Quick searches, more long ones than fit in the queue, and short matches."""
    flags = ["--rate=40", "--duration=3600", "--warmup=0", "--positions=20", "--time-limit=0.2"]
    load = [*INAROW, "load", f"--grpc-address={server.grpc_address}", *flags]
    done = threading.Event()

    def play_matches():
        with Client(server.grpc_address) as client:
            while not done.wait(0.2):
                player = client.player()
                match = player.create_match(opponent=AiOpponent(level=AI_LEVEL_EASY))
                player.resign(player.submit_move(match, 4))

    with (
        daemon(folder / "quick.log", *load, "--depth=4"),
        daemon(folder / "long.log", *load, "--depth=40", "--topology=torus", "--width=12"),
        ThreadPoolExecutor() as pool,
    ):
        matches = pool.submit(play_matches)
        try:
            yield
        finally:
            done.set()
            matches.result()


@pytest.fixture(scope="module")
def prometheus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prometheus")
    address = f"127.0.0.1:{free_ports(1)[0]}"
    flags = ["--workers=1", "--max-queue=2", f"--store={folder / 'matches.db'}"]
    with running_server(*flags) as server, traffic(server, folder):
        config = yaml.safe_load((DEPLOY / "prometheus" / "prometheus.yml").read_text())
        config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
        target = server.metrics_url.removeprefix("http://")
        config["scrape_configs"][0]["static_configs"] = [{"targets": [target]}]
        (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
        shutil.copy(RULES_FILE, folder)
        with daemon(
            folder / "log",
            "prometheus",
            f"--web.listen-address={address}",
            f"--config.file={folder / 'prometheus.yml'}",
            f"--storage.tsdb.path={folder / 'data'}",
        ):
            started = Prometheus(address)
            wait_for(lambda: started.series("rate(inarow_search_rejections_total[1m]) > 0"), "load")
            yield started


def interpolated(query, prometheus):
    """As Grafana fills a query in, with every variable set to All."""
    for variable in VARIABLES:
        if (name := f"${variable['name']}") in query:
            values = variable.get("allValue") or "|".join(values_of(variable, prometheus))
            query = query.replace(name, values)
    return query.replace("$__rate_interval", "5m")


def values_of(variable, prometheus):
    selector, label = re.fullmatch(r"label_values\((.+), (\w+)\)", variable["query"]).groups()
    return prometheus.get(
        f"label/{label}/values", **{"match[]": interpolated(selector, prometheus)}
    )


def test_the_rules_pass_their_unit_tests():
    run("promtool", "check", "config", DEPLOY / "prometheus" / "prometheus.yml")
    assert "SUCCESS" in run("promtool", "test", "rules", RULES_FILE.with_suffix(".test.yml")).stdout


def test_every_alert_fires_in_some_unit_test():
    tests = yaml.safe_load(RULES_FILE.with_suffix(".test.yml").read_text())["tests"]
    cases = [case for test in tests for case in test.get("alert_rule_test", [])]
    fired = {case["alertname"] for case in cases if case["exp_alerts"]}
    assert fired == {rule["alert"] for rule in RULES if "alert" in rule}


def test_no_two_panels_overlap_or_share_an_id():
    panels = DASHBOARD["panels"]
    cells = [
        cell
        for at in (panel["gridPos"] for panel in panels)
        for cell in itertools.product(
            range(at["x"], at["x"] + at["w"]), range(at["y"], at["y"] + at["h"])
        )
    ]
    assert len(set(cells)) == len(cells)
    assert len({panel["id"] for panel in panels}) == len(panels)


@pytest.mark.parametrize("variable", VARIABLES, ids=lambda variable: variable["name"])
def test_every_dashboard_variable_has_values(prometheus, variable):
    assert values_of(variable, prometheus)


@pytest.mark.parametrize("name", TARGETS)
def test_every_dashboard_query_has_data_and_the_labels_of_its_legend(prometheus, name):
    query = interpolated(TARGETS[name]["expr"], prometheus)
    legend = set(re.findall(r"{{(\w+)}}", TARGETS[name]["legendFormat"]))
    for series in wait_for(lambda: prometheus.series(query), query):
        assert legend <= series["metric"].keys()


@pytest.mark.parametrize("name", [rule["record"] for rule in RULES if "record" in rule])
def test_every_recording_rule_has_data(prometheus, name):
    for series in wait_for(lambda: prometheus.series(name), name):
        assert series["metric"]["job"] == "inarow"


def test_every_metric_that_a_rule_names_exists(prometheus):
    """An alert on a misspelt metric would pass its unit test and never fire."""
    expressions = " ".join(rule["expr"] for rule in RULES)
    names = set(re.findall(r"[\w:]*(?:inarow|process)_[\w:]+", expressions))
    assert "inarow_match_store_up" in names
    for name in names:
        wait_for(lambda name=name: prometheus.series(name), name)


def test_real_overload_trips_its_alerts_and_is_no_server_error(prometheus):
    for alert in ("InarowRejectingSearches", "InarowSearchesCutShort"):
        wait_for(lambda alert=alert: prometheus.series(f'ALERTS{{alertname="{alert}"}}'), alert)
    assert not prometheus.series('ALERTS{alertname="InarowServerErrors"}')
