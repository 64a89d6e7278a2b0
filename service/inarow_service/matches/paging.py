"""Page sizes and page tokens, as in AIP-158. A token names the last item sent, and its list."""

import base64
import re
from collections.abc import Callable
from typing import Protocol, TypeVar

from inarow_service.api.errors import invalid_argument
from inarow_service.matches.auth.credentials import digest

DEFAULT_PAGE_SIZE = 20
MAX_PAGE_SIZE = 100
_LONGEST_TOKEN = 128
_TOKEN_TEXT = re.compile(rb"(-?[0-9]{1,18}) ([0-9a-f]{32}) [0-9a-f]{8}")

Item = TypeVar("Item")


class _PagedRequest(Protocol):
    page_size: int
    page_token: str


class Page:
    """`list_name` holds whatever else in the request decides the list."""

    def __init__(self, request: _PagedRequest, list_name: str) -> None:
        if request.page_size < 0:
            raise invalid_argument("page_size", "BAD_PAGE_SIZE", "must be 0 or more.")
        self._size = min(request.page_size or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)
        self._list_name = list_name
        self.after = self._read(request.page_token) if request.page_token else None

    @property
    def limit(self) -> int:
        """How many items to read. One more than fits shows whether there is another page."""
        return self._size + 1

    def cut(
        self, items: list[Item], key_of: Callable[[Item], tuple[int, str]]
    ) -> tuple[list[Item], str]:
        """The page's items, and the token of the next."""
        kept = items[: self._size]
        return kept, self._token(*key_of(kept[-1])) if len(items) > self._size else ""

    def _token(self, number: int, item_id: str) -> str:
        check = digest(f"{number} {item_id} {self._list_name}")[:8]
        return base64.urlsafe_b64encode(f"{number} {item_id} {check}".encode()).decode()

    def _read(self, token: str) -> tuple[int, str]:
        try:
            found = _TOKEN_TEXT.fullmatch(base64.urlsafe_b64decode(token[:_LONGEST_TOKEN]))
        except ValueError:
            found = None
        if found and token == self._token(*(key := (int(found[1]), found[2].decode()))):
            return key
        raise invalid_argument(
            "page_token",
            "BAD_PAGE_TOKEN",
            "send a next_page_token as it came, in a request that is otherwise the same.",
        )
