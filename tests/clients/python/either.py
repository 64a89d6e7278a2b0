"""Lets one test drive both clients: the blocking one runs in a thread and looks like the other."""

import asyncio
import inspect

from inarow_client import AsyncClient, Client, Player


class Threaded:
    def __init__(self, blocking):
        self._blocking = blocking

    def __getattr__(self, name):
        member = getattr(self._blocking, name)
        if not callable(member):
            return member
        if name in ("player", "analyze", "watch_match"):
            return lambda *args, **kwargs: _adapt(member(*args, **kwargs))
        return lambda *args, **kwargs: asyncio.to_thread(member, *args, **kwargs)


def _adapt(made):
    assert isinstance(made, Player) or inspect.isgenerator(made)
    return Threaded(made) if isinstance(made, Player) else _stream(made)


async def _stream(generator):
    try:
        while (item := await asyncio.to_thread(next, generator, None)) is not None:
            yield item
    finally:
        generator.close()


CLIENTS = {
    "blocking": lambda *args, **kwargs: Threaded(Client(*args, **kwargs)),
    "asyncio": AsyncClient,
}
