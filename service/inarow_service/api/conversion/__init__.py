"""Protobuf to core types and back. Nothing else in the service converts between the two."""

from inarow_service.api.conversion.requests import (
    cell_from_proto,
    enum_from_proto,
    position_from_proto,
    rules_from_proto,
    seconds_from_proto,
)
from inarow_service.api.conversion.states import (
    cell_to_proto,
    rules_to_proto,
    state_to_proto,
    write_state,
)

__all__ = [
    "cell_from_proto",
    "cell_to_proto",
    "enum_from_proto",
    "position_from_proto",
    "rules_from_proto",
    "rules_to_proto",
    "seconds_from_proto",
    "state_to_proto",
    "write_state",
]
