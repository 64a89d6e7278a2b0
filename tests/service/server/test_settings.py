import os

import pytest
import typer
from typer.testing import CliRunner

from inarow_service.cli import build_app
from inarow_service.matches.settings import MatchSettings
from inarow_service.server.cpus import usable_cpus
from inarow_service.server.settings import Settings, flag_of
from inarow_service.transports.addresses import TcpAddress


@pytest.fixture(autouse=True)
def no_variables(monkeypatch):
    for name in [name for name in os.environ if name.startswith("INAROW_")]:
        monkeypatch.delenv(name)


def serve(*flags, **env):
    return CliRunner().invoke(build_app("serve"), ["serve", *flags], env=env)


def test_the_defaults_are_on_loopback():
    settings = Settings(workers=3)
    assert str(settings.grpc_address) == "127.0.0.1:50051"
    assert str(settings.web_address) == "127.0.0.1:50080"
    assert str(settings.metrics_address) == "127.0.0.1:9464"
    assert (settings.queue_capacity, settings.hash_mb, settings.max_time_limit) == (24, 64, 30)
    assert (settings.cors_origin, settings.store, settings.drain_seconds) == ([], None, 0)


def test_a_reachable_server_drains_by_default():
    assert Settings(web_address="0.0.0.0:80").drain_seconds == 5
    assert Settings(grpc_address="[::]:1", drain_delay=0).drain_seconds == 0
    assert Settings(metrics_address="0.0.0.0:1", grpc_address="unix:a").drain_seconds == 0


def test_flags_win_over_variables_and_lists_are_split(monkeypatch):
    monkeypatch.setenv("INAROW_HASH_MB", "8")
    monkeypatch.setenv("INAROW_WORKERS", "3")
    monkeypatch.setenv("INAROW_MAX_QUEUE", "")
    monkeypatch.setenv("INAROW_NO_BOOK", "true")
    monkeypatch.setenv("INAROW_GRPC_ADDRESS", "[::1]:7")
    monkeypatch.setenv("INAROW_CORS_ORIGIN", "http://a.example:80, http://localhost:8080/")
    monkeypatch.setenv("INAROW_SERVICE_HOST", "10.0.0.1")
    settings = Settings(workers="5")
    assert (settings.hash_mb, settings.workers, settings.queue_capacity) == (8, 5, 40)
    assert settings.no_book
    assert settings.grpc_address == TcpAddress("::1", 7)
    assert settings.cors_origin == ["http://a.example", "http://localhost:8080"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--workers 0", "--workers: input should be greater than or equal to 1"),
        ("--max-queue many", "--max-queue: input should be a valid integer"),
        ("--max-time-limit nan", "--max-time-limit: "),
        ("--grpc-address 50051", "--grpc-address: write HOST:PORT"),
        ("--grpc-address off", "--grpc-address: write HOST:PORT"),
        ("--grpc-address unix:", "--grpc-address: write unix:PATH"),
        ("--web-address localhost:65536", "--web-address: write HOST:PORT"),
        ("--cors-origin example.com", "--cors-origin: write SCHEME://HOST"),
        ("--cors-origin https://example.com/game", "--cors-origin: write SCHEME://HOST"),
        ("--allowed-host example.com:80", "--allowed-host: write a host"),
        ("--allowed-host a.*.com", "--allowed-host: write a host"),
        ("--access-log --log-level=error", "--access-log needs --log-level info"),
        ("--processes 0", "--processes: input should be greater"),
        ("--processes=2 --store=a.db", "--processes cannot share a SQLite file"),
        ("--processes=2 --grpc-address=unix:a", "--processes cannot share a Unix socket"),
        ("--processes=3 --workers=2", "--workers must be at least --processes"),
        ("--log-level loud", "--log-level: "),
        ("--token-file no-such-file", "--token-file: path does not point to a file"),
        ("--book no-such-file", "--book: path does not point to a file"),
        (f"--tls-cert {__file__}", "set both --tls-cert and --tls-key"),
        (f"--no-book --book={__file__}", "set --book or --no-book, not both"),
        (f"--tls-client-ca {__file__}", "--tls-client-ca needs --tls-cert"),
    ],
)
def test_a_bad_setting_stops_start_up_with_one_line(flags, words):
    result = serve(*flags.split(" ", 1))
    assert result.exit_code == 2
    (line,) = result.output.splitlines()
    assert line.startswith(f"inarow: {words}")


def test_processes_divide_one_budget():
    whole = Settings(processes=3, workers=7, hash_mb=64, max_watchers=10)
    shares = [whole.share(number) for number in range(3)]
    for name in ("workers", "queue_capacity", "hash_mb", "max_watchers", "max_waiting_players"):
        parts = [getattr(share, name) for share in shares]
        assert (sum(parts), max(parts) - min(parts)) == (getattr(whole, name), 1)
    assert Settings(processes=64).workers >= 64


def test_a_bad_variable_is_named_but_not_quoted():
    result = serve(INAROW_HASH_MB="hunter2")
    assert result.output.startswith("inarow: INAROW_HASH_MB: ")
    assert "hunter2" not in result.output


@pytest.mark.parametrize("flag", ["--token-file", "--tls-cert", "--tls-client-ca"])
def test_an_empty_path_does_not_turn_security_off(flag):
    assert serve(flag, "").exit_code == 2


def test_every_setting_is_a_flag_and_is_documented(request):
    manual = (request.config.rootpath / "docs" / "server.md").read_text()
    options = typer.main.get_command(build_app("serve")).commands["serve"].params
    flags = set(map(flag_of, Settings.model_fields))
    assert {option.opts[0] for option in options} == flags
    own_flags = flags - set(map(flag_of, MatchSettings.model_fields))
    assert {flag for flag in own_flags if f"`{flag}`" not in manual} == set()


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, 16),
        ({"cpu.max": "max 100000"}, 16),
        ({"cpu.max": "150000 100000"}, 2),
        ({"cpu.max": "10000 100000"}, 1),
        ({"cpu.max": "6400000 100000"}, 16),
        ({"pod/cpu.max": "300000 100000", "pod/app/cpu.max": "max 100000"}, 3),
        ({"cpu/cpu.cfs_quota_us": "400000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 4),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 16),
    ],
)
def test_workers_follow_the_cpu_quota(tmp_path, monkeypatch, files, expected):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    tree = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    tree["proc/self/cgroup"] = "4:cpu,cpuacct:/docker/1\n3:memory:/docker/1\n0::/pod/app\n"
    for name, text in tree.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert usable_cpus(tmp_path) == expected
