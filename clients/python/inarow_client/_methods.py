"""Lets each call be written once, and be blocking or awaitable by the class that it is used on.

A method returns an Exchange. These decorators run it on the instance's connection, and give type
checkers the method's own parameters with the result that goes with that kind of connection.
"""

import functools
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from typing import Any, Concatenate, Generic, ParamSpec, overload

from inarow_client._connection import AsyncConnection, BlockingConnection
from inarow_client._exchange import Exchange, Result

Parameters = ParamSpec("Parameters")


class Blocking:
    _connection: BlockingConnection


class Async:
    _connection: AsyncConnection


class _Method(Generic[Parameters, Result]):
    def __init__(self, describe: Callable[Concatenate[Any, Parameters], Exchange[Result]]) -> None:
        @functools.wraps(describe)
        def run(owner: object, /, *args: Parameters.args, **kwargs: Parameters.kwargs) -> object:
            assert isinstance(owner, Blocking | Async)
            return self._send(owner)(describe(owner, *args, **kwargs))

        self._function = run

    def _send(self, owner: Blocking | Async) -> Callable[[Exchange[Result]], object]:
        raise NotImplementedError


class Unary(_Method[Parameters, Result]):
    def _send(self, owner: Blocking | Async) -> Callable[[Exchange[Result]], object]:
        return owner._connection.unary

    @overload
    def __get__(self, owner: Blocking, kind: type) -> Callable[Parameters, Result]: ...
    @overload
    def __get__(
        self, owner: Async, kind: type
    ) -> Callable[Parameters, Coroutine[Any, Any, Result]]: ...
    def __get__(self, owner: object, kind: type | None = None) -> object:
        return self._function.__get__(owner, kind)


class Streaming(_Method[Parameters, Result]):
    def _send(self, owner: Blocking | Async) -> Callable[[Exchange[Result]], object]:
        return owner._connection.stream

    @overload
    def __get__(
        self, owner: Blocking, kind: type
    ) -> Callable[Parameters, Generator[Result, None, None]]: ...
    @overload
    def __get__(
        self, owner: Async, kind: type
    ) -> Callable[Parameters, AsyncGenerator[Result, None]]: ...
    def __get__(self, owner: object, kind: type | None = None) -> object:
        return self._function.__get__(owner, kind)
