"""What a player may be called."""

import unicodedata

from inarow_service.matches.domain.errors import BadArgumentError

MAX_NAME_LENGTH = 32
# Controls, line breaks and format characters, which can reorder or hide the text around a name.
_UNSAFE_CATEGORIES = {"Cc", "Cf", "Zl", "Zp"}
# These two format characters are part of Persian spelling and of emoji.
_JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"


def checked_name(text: str) -> str:
    """The name without the space around it. Empty means that the player has none."""
    name = text.strip()
    if len(name) > MAX_NAME_LENGTH:
        raise _bad(f"it has {len(name)} characters; use at most {MAX_NAME_LENGTH}.")
    for character in name:
        if unicodedata.category(character) in _UNSAFE_CATEGORIES and character not in _JOINERS:
            raise _bad(f"it holds U+{ord(character):04X}, which is not plain text; leave that out.")
    return name


def _bad(sentence: str) -> BadArgumentError:
    return BadArgumentError("display_name", "BAD_DISPLAY_NAME", sentence)
