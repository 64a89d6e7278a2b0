"""Puts the server together, runs it until a signal, and takes it down in order."""

import asyncio
import gc
import os
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, contextmanager, suppress
from dataclasses import replace
from importlib.metadata import version

import prometheus_client
import structlog
import uvloop

from inarow.v1 import engine_pb2, match_pb2
from inarow_core import CPU_BUILD, BookError, Engine
from inarow_service.engine.metrics import SearchMetrics
from inarow_service.engine.scheduling.batches import Batches
from inarow_service.engine.scheduling.scheduler import SPARE_SLOTS, Scheduler
from inarow_service.engine.searches import Searches
from inarow_service.engine.service import EngineService
from inarow_service.matches.disabled import MatchesDisabled
from inarow_service.server.logs import configure_logging
from inarow_service.server.settings import Settings
from inarow_service.startup import StartupError
from inarow_service.transports.addresses import TcpAddress
from inarow_service.transports.callers import Callers
from inarow_service.transports.dispatch import Dispatcher
from inarow_service.transports.grpc_port import GrpcPort
from inarow_service.transports.health import Health
from inarow_service.transports.http_port import HttpPort
from inarow_service.transports.metrics_port import metrics_application
from inarow_service.transports.routes import routes_of
from inarow_service.transports.security import BearerTokens, Tls, load_tls

ENGINE_SERVICE = engine_pb2.DESCRIPTOR.services_by_name["EngineService"]
MATCH_SERVICE = match_pb2.DESCRIPTOR.services_by_name["MatchService"]

# Seconds for accepted calls to end, and then for their answers to leave.
_CALL_GRACE = 10.0
_PORT_GRACE = 1.0
# How long another thread may keep the GIL from the event loop. The default is 5 ms.
_SWITCH_INTERVAL = 0.0005

log = structlog.get_logger()


def run(settings: Settings) -> None:
    """Ends the process once it has stopped. Raises StartupError if the server cannot start."""
    configure_logging(settings)
    sys.setswitchinterval(_SWITCH_INTERVAL)
    uvloop.run(_Server(settings).serve())


class _Server:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._registry = _new_registry()
        self._health = Health()
        # What has been started, undone in reverse if start-up fails or once the calls have ended.
        self._parts = AsyncExitStack()
        # Called at shutdown, to make searches, streams and waits end at once.
        self._interrupts: list[Callable[[], None]] = []
        self._stopping = asyncio.Event()
        self._skip_delay = asyncio.Event()

    async def serve(self) -> None:
        settings = self._settings
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, self._on_signal, number)
        async with self._parts:
            tls = load_tls(settings.tls_cert, settings.tls_key, settings.tls_client_ca)
            dispatcher = await self._start_services()
            addresses = await self._open_ports(dispatcher, tls)
            # Spares the collector from walking the imported modules in the middle of a call.
            gc.freeze()
            log.info(
                "ready",
                **addresses,
                workers=settings.workers,
                matches=settings.store is not None,
                cpu_build=CPU_BUILD,
                version=version("inarow"),
            )
            await self._stopping.wait()
            await self._drain(dispatcher)
        log.info("stopped")
        # An ordinary exit would run gRPC's own shutdown; GrpcPort.flush says why it must not.
        os._exit(0)

    def _on_signal(self, number: int) -> None:
        """Ctrl-C, or a second signal, comes from someone who will not wait for the drain delay."""
        if number == signal.SIGINT or self._stopping.is_set():
            self._skip_delay.set()
        self._stopping.set()

    async def _start_services(self) -> Dispatcher:
        settings = self._settings
        tokens = BearerTokens(settings.token_file) if settings.token_file else None
        core = _open_engine(settings)
        metrics = SearchMetrics(self._registry)
        scheduler = Scheduler(
            settings.workers, settings.queue_capacity, metrics, settings.max_caller_searches
        )
        self._parts.callback(scheduler.close)
        self._interrupts.append(scheduler.hurry)
        batches = Batches(settings.max_caller_searches)
        self._parts.callback(batches.close)
        searches = Searches(
            core, scheduler, metrics, settings.max_time_limit, settings.max_caller_streams
        )
        engine = EngineService(searches, batches, matches_enabled=settings.store is not None)
        matches = await self._start_matches(searches)
        await self._health.report(ENGINE_SERVICE.full_name, serving=True)
        await self._health.report(MATCH_SERVICE.full_name, serving=settings.store is not None)
        routes = routes_of(ENGINE_SERVICE, engine) + routes_of(MATCH_SERVICE, matches)
        return Dispatcher(routes, Callers(tokens, settings.trusted_proxy), batches, self._registry)

    async def _start_matches(self, searches: Searches) -> object:
        if self._settings.store is None:
            return MatchesDisabled()
        from inarow_service.matches.assembly import open_match_service

        matches = await self._parts.enter_async_context(
            open_match_service(
                self._settings, searches, self._registry, self._settings.max_caller_streams
            )
        )
        self._interrupts.insert(0, matches.begin_shutdown)
        return matches

    async def _open_ports(self, dispatcher: Dispatcher, tls: Tls | None) -> dict[str, str | None]:
        """Binds every port before any serves, so that a server that cannot start takes no call."""
        settings = self._settings
        web, web_url = self._listen("--web-address", settings.web_address, secure=bool(tls))
        probes, metrics_url = self._listen("--metrics-address", settings.metrics_address)
        grpc_port = GrpcPort(
            dispatcher, self._health, settings.max_connection_age, settings.long_calls
        )
        with _claiming("--grpc-address", settings.grpc_address):
            grpc_address = grpc_port.bind(settings.grpc_address, tls)

        if probes is not None:
            application = metrics_application(self._registry, self._health)
            self._parts.push_async_callback(HttpPort(application, probes).stop)
        if web is not None:
            from inarow_service.transports.web_port import web_application

            web_port = HttpPort(
                web_application(dispatcher, self._health, settings.cors_origin),
                web,
                tls=tls.web_context if tls else None,
                max_connection_age=settings.max_connection_age,
            )
            self._parts.push_async_callback(web_port.stop)
        await grpc_port.start()
        self._grpc_port = grpc_port  # collecting it would run gRPC's own shutdown
        self._parts.push_async_callback(grpc_port.flush, _PORT_GRACE)
        return {
            "grpc_address": str(grpc_address),
            "web_url": web_url,
            "metrics_url": metrics_url,
        }

    def _listen(
        self, flag: str, address: TcpAddress | None, *, secure: bool = False
    ) -> tuple[socket.socket, str] | tuple[None, None]:
        if address is None:
            return None, None
        with _claiming(flag, address):
            listener = self._parts.enter_context(address.listen())
        bound = replace(address, port=listener.getsockname()[1])
        return listener, f"{'https' if secure else 'http'}://{bound}"

    async def _drain(self, dispatcher: Dispatcher) -> None:
        delay = 0.0 if self._skip_delay.is_set() else self._settings.drain_seconds
        await self._health.report_stopping()
        log.info("stopping", drain_delay=delay)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._skip_delay.wait(), delay)
        drained = dispatcher.refuse_new_calls()
        for interrupt in self._interrupts:
            interrupt()
        try:
            await asyncio.wait_for(drained.wait(), _CALL_GRACE)
        except TimeoutError:
            log.warning("cancelling the calls that have not ended", waited=_CALL_GRACE)


def _new_registry() -> prometheus_client.CollectorRegistry:
    prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]
    registry = prometheus_client.CollectorRegistry()
    prometheus_client.ProcessCollector(registry=registry)
    prometheus_client.Info(
        "inarow_build", "The version, and the CPU build in use.", registry=registry
    ).info({"version": version("inarow"), "cpu_build": CPU_BUILD})
    return registry


def _open_engine(settings: Settings) -> Engine:
    try:
        return Engine(
            hash_mb=settings.hash_mb,
            concurrency=settings.workers + SPARE_SLOTS,
            books=not settings.no_book,
            book_paths=settings.book,
        )
    except BookError as error:
        raise StartupError(f"cannot use an opening book: {error}") from None
    except MemoryError:
        raise StartupError(f"--hash-mb: cannot allocate {settings.hash_mb} MiB") from None
    except ValueError as error:
        raise StartupError(f"--hash-mb and --workers: {error}") from None


@contextmanager
def _claiming(flag: str, address: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        # Python adds the address to some messages, and a resolver's numbers are no errno.
        is_errno = error.errno is not None and not isinstance(error, socket.gaierror)
        cause = os.strerror(error.errno or 0) if is_errno else error.strerror or str(error)
        raise StartupError(f"{flag}: cannot listen on {address}: {cause}") from None
