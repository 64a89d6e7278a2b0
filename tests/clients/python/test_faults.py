"""Retries, errors and reconnects, against a server that fails on cue."""

import asyncio
import pickle

import pytest
from google.rpc import error_details_pb2
from grpc import StatusCode

import inarow_client
from inarow.v1.engine_pb2 import AiLevel, AnalyzeResponse, BestMoveResponse
from inarow.v1.game_pb2 import Cell, GameState, Position
from inarow.v1.match_pb2 import Match, SubmitMoveResponse
from inarow_client import Client, InarowError
from tests.clients.python.scripted import AWAY, BUSY, HANG, HEARTBEAT, Fail, change, explained

MOVE = BestMoveResponse(move=Cell(column=4, row=1))


async def happens(event):
    assert await asyncio.to_thread(event.wait, 120)


@pytest.fixture
async def client(connect, fake):
    return connect(fake.grpc_address)


async def test_a_call_outlasts_an_absent_and_a_busy_server(client, fake):
    fake.script = [[AWAY], [BUSY], [AWAY], [BUSY], [MOVE]]
    assert await client.best_move(Position()) == MOVE


async def test_the_fifth_refusal_is_raised_with_its_details(client, fake):
    info = error_details_pb2.ErrorInfo(reason="QUEUE_FULL", metadata={"field": "depth"})
    retry = error_details_pb2.RetryInfo(retry_delay={"seconds": 1, "nanos": 500_000_000})
    fake.script = [[explained(StatusCode.RESOURCE_EXHAUSTED, info, retry)]] * 9
    with pytest.raises(inarow_client.ResourceExhaustedError, match=r"^scripted$") as raised:
        await client.best_move(Position())
    assert len(fake.requests) == 5
    for error in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        assert error.code == StatusCode.RESOURCE_EXHAUSTED
        assert (error.reason, error.retry_after) == ("QUEUE_FULL", 1.5)
        assert error.metadata == {"field": "depth"}


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        (StatusCode.INVALID_ARGUMENT, inarow_client.InvalidArgumentError),
        (StatusCode.FAILED_PRECONDITION, inarow_client.FailedPreconditionError),
        (StatusCode.NOT_FOUND, inarow_client.NotFoundError),
        (StatusCode.ABORTED, inarow_client.AbortedError),
        (StatusCode.UNAUTHENTICATED, inarow_client.UnauthenticatedError),
        (StatusCode.PERMISSION_DENIED, inarow_client.PermissionDeniedError),
        (StatusCode.INTERNAL, InarowError),
    ],
)
async def test_other_errors_are_typed_and_not_retried(client, fake, code, kind):
    fake.script = [[Fail(code, details=b"\xff mangled")], [MOVE]]
    with pytest.raises(InarowError, match="scripted") as raised:
        await client.best_move(Position())
    assert (type(raised.value), raised.value.code, raised.value.reason) == (kind, code, "")
    assert len(fake.requests) == 1


async def test_retries_share_a_request_id_and_changes_do_not(client, fake):
    fake.script = [[AWAY]] + [[SubmitMoveResponse()]] * 3
    player, match = client.player(), Match(id="m", state=GameState(ply=6), undo_count=2)
    await player.submit_move(match, 4)
    await player.submit_move(match, 4)
    await player.submit_move(match, 4, request_id="mine")
    first, retry, second, named = fake.requests
    assert (first.match_id, first.ply, first.undo_count, first.move.column) == ("m", 6, 2, 4)
    assert first.seat_token == player.seat_token != client.player().seat_token
    assert retry == first
    assert second.request_id != first.request_id
    assert named.request_id == "mine"


async def test_a_watch_resumes_after_the_last_change_that_it_yielded(client, fake):
    fake.script = [
        [change(3), HEARTBEAT, change(4), AWAY],
        [HEARTBEAT, Fail(StatusCode.INTERNAL)],
        *[[AWAY]] * 5,
        [change(5)],
    ]
    assert [match.version async for match in client.watch_match("m")] == [3, 4, 5]
    assert not fake.requests[0].HasField("after_version")
    assert [request.after_version for request in fake.requests[1:]] == [4] * 7


@pytest.mark.parametrize(
    "ending",
    [
        Fail(StatusCode.NOT_FOUND),
        explained(StatusCode.INTERNAL, error_details_pb2.ErrorInfo(reason="INTERNAL")),
    ],
)
async def test_a_watch_ends_on_the_servers_last_word(client, fake, ending):
    fake.script = [[change(1), ending], [change(2)]]
    with pytest.raises(InarowError) as raised:
        [match async for match in client.watch_match("m")]
    assert raised.value.code == ending.code


async def test_a_watch_that_never_opens_fails(client, fake):
    fake.script = [[AWAY]] * 5 + [[change(1)]]
    with pytest.raises(inarow_client.UnavailableError):
        await anext(client.watch_match("m"))


async def test_a_watchs_timeout_spans_its_reconnects(client, fake):
    fake.script = [[HEARTBEAT, AWAY]] * 1000
    with pytest.raises(inarow_client.DeadlineExceededError):
        await anext(client.watch_match("m", timeout=0.3))


async def test_a_broken_analysis_does_not_start_again(client, fake):
    fake.script = [[AnalyzeResponse(), AWAY], [AnalyzeResponse(final=True)]]
    with pytest.raises(inarow_client.UnavailableError):
        [step async for step in client.analyze(Position())]


async def test_closing_a_stream_ends_the_call(client, fake):
    fake.script = [[AnalyzeResponse(), HANG]]
    stream = client.analyze(Position())
    await anext(stream)
    await happens(fake.hanging)
    await stream.aclose()
    await happens(fake.caller_left)


async def test_closing_the_client_ends_a_watch_with_an_error(client, fake):
    fake.script = [[change(1), HANG]]
    watch = client.watch_match("m")
    await anext(watch)
    waiting = asyncio.ensure_future(anext(watch))
    await happens(fake.hanging)
    await client.close()
    for call in (waiting, client.best_move(Position())):
        with pytest.raises(InarowError, match="closed"):
            await call


async def test_cancelling_a_task_cancels_its_call(fake):
    fake.script = [[HANG]]
    async with inarow_client.AsyncClient(fake.grpc_address) as client:
        task = asyncio.create_task(client.player().find_match())
        await happens(fake.hanging)
        task.cancel()
        await happens(fake.caller_left)
        with pytest.raises(asyncio.CancelledError):
            await task


async def test_a_token_read_from_a_file_is_sent_without_its_line_break(connect, fake):
    fake.script = [[MOVE]]
    await connect(fake.grpc_address, token="secret\n").best_move(Position())
    assert fake.headers[0]["authorization"] == "Bearer secret"


async def test_an_endless_time_limit_is_the_longest_duration(client, fake):
    fake.script = [[MOVE]]
    await client.best_move(Position(), time_limit=float("inf"))
    assert fake.requests[0].time_limit.ToJsonString() == "315576000000s"


async def test_an_endless_timeout_is_no_deadline(client, fake):
    fake.script = [[MOVE]]
    assert await client.best_move(Position(), timeout=float("inf")) == MOVE


async def test_a_position_may_be_a_dict(client, fake):
    fake.script = [[MOVE]]
    await client.best_move({"moves": "44", "board": None})
    assert fake.requests[0].position == Position(moves="44")


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (lambda c: c.best_move(Position(), depth=2, level=AiLevel.AI_LEVEL_EASY), "not both"),
        (lambda c: c.best_move(Position(), depth=2, skill=3), "in place of"),
        (lambda c: c.best_move(Position(), time_limit=float("nan")), "NaN"),
        (lambda c: c.judge_games("4453"), "pass a list"),
        (lambda c: c.judge_games(None), "games is None"),
        (lambda c: c.get_state(None), "position is None"),
        (lambda c: c.validate_move(None, 4), "position is None"),
        (lambda c: c.best_move(None), "position is None"),
        (lambda c: c.analyze(None), "position is None"),
        (lambda c: c.review_game(None), "position is None"),
        (lambda c: c.get_state({"moves": "44", "history": {}}), "moves and history"),
        (lambda c: c.get_state({"mvoes": "44"}), "mvoes"),
        (lambda c: c.validate_move(Position(), None), "move is None"),
        (lambda c: c.player().answer_draw(Match(), accept=None), "accept is None"),
        (lambda c: c.describe_rules(timeout=float("nan")), "NaN"),
        (lambda c: Client(tls=b""), "ssl_channel_credentials"),
        (lambda c: c.get_rating(), "player_id and id_token"),
        (lambda c: Client("http://127.0.0.1:50080"), "HOST:PORT"),
        (lambda c: Client(token="two\nlines"), "one line"),
    ],
)
def test_mistakes_are_refused_before_anything_is_sent(fake, mistake, complaint):
    with (
        Client(fake.grpc_address) as client,
        pytest.raises((ValueError, TypeError), match=complaint),
    ):
        mistake(client)
    assert fake.requests == []
