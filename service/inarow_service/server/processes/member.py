"""The program of a process that serves for a supervisor. Its argument is its end of their link."""

import asyncio
import os
import socket
import sys

import uvloop
from prometheus_client import CollectorRegistry

from inarow_core import CPU_BUILD
from inarow_service.server.lifecycle import Server
from inarow_service.server.logs import configure_logging
from inarow_service.server.processes.link import Assignment, Link, Order, Ready
from inarow_service.server.stopping import StopRequest
from inarow_service.startup import StartupError


async def _serve(end: socket.socket) -> None:
    stop = StopRequest()
    link = await Link.over(end)
    if not isinstance(assignment := await link.receive(), Assignment):
        return
    configure_logging(assignment.settings, process=assignment.number)
    server = Server(assignment.settings, stop)
    obeying = asyncio.create_task(_obey(link, stop, server.registry))
    try:
        async with server.serving():
            link.send(Ready(CPU_BUILD))
            await stop.asked.wait()
    except StartupError as error:
        link.send(error)
        obeying.cancel()
    else:
        os._exit(0)  # as a lone server does


async def _obey(link: Link, stop: StopRequest, registry: CollectorRegistry) -> None:
    while (order := await link.receive()) is not None:
        if order is Order.REPORT:
            link.send(await asyncio.to_thread(lambda: list(registry.collect())))
        else:
            stop.ask(at_once=order is Order.STOP)
    stop.ask(at_once=True)


if __name__ == "__main__":
    uvloop.run(_serve(socket.socket(fileno=int(sys.argv[1]))))
