import asyncio
import os
import sys

import grpc
import pytest

from inarow_service.transports.grpc_poller import Poller
from tests.servers import PATIENCE
from tests.service.matches.players import until


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has such a policy")
async def test_the_poller_gives_way_only_while_calls_come_in_crowds():
    def gives_way():
        return os.sched_getscheduler(thread_id) == os.SCHED_BATCH

    async def bring(calls):
        for _ in range(calls):
            poller.note_call()
        await asyncio.sleep(0.001)

    server = grpc.aio.server()
    poller = Poller()
    [thread_id] = poller._thread_ids
    for calls in [16, *[2] * 100]:
        await bring(calls)
        assert not gives_way()
    async with asyncio.timeout(PATIENCE):
        while not gives_way():
            await bring(16)
    await until(lambda: not gives_way())
    await server.stop(None)
