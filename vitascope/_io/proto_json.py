"""Protobuf's JSON form, from a file that a person may have edited."""

from typing import Any, TypeVar

from google.protobuf import json_format
from google.protobuf.message import Message

from vitascope._core.errors import place, unknown_name
from vitascope._core.text import shorten, well_formed

_Message = TypeVar("_Message", bound=Message)
_At = tuple[str | int, ...]


def parse_message(document: Any, message: _Message) -> _Message:
    """Fill a message from its JSON form. Raises `ValueError` with the place and the cause."""
    _check_message(document, message.DESCRIPTOR, ())
    try:
        return json_format.ParseDict(document, message)
    except (json_format.ParseError, OverflowError, SystemError) as error:
        raise ValueError(shorten(well_formed(str(error)), 240)) from None


def _check_message(value: Any, kind: Any, at: _At) -> None:
    # The library takes `true` or any number for a name, and an empty list for an object.
    if kind.file.package == "google.protobuf":
        return
    if not isinstance(value, dict):
        raise _mistake(at, "expected an object")
    for name, given in value.items():
        name = well_formed(name)
        field = kind.fields_by_name.get(name) or kind.fields_by_camelcase_name.get(name)
        if field is None:
            raise _mistake(at, unknown_name("key", name, kind.fields_by_name))
        if given is not None:
            _check_field(given, field, (*at, name))


def _check_field(value: Any, field: Any, at: _At) -> None:
    if field.message_type and field.message_type.GetOptions().map_entry:
        for key, item in value.items() if isinstance(value, dict) else ():
            _check_value(item, field.message_type.fields_by_name["value"], (*at, key))
    elif field.default_value == []:  # Repeated, in a way that every protobuf release can say.
        for position, item in enumerate(value) if isinstance(value, list) else ():
            _check_value(item, field, (*at, position))
    else:
        _check_value(value, field, at)


def _check_value(value: Any, field: Any, at: _At) -> None:
    if field.message_type:
        _check_message(value, field.message_type, at)
    elif field.enum_type:
        names = [each.name for each in field.enum_type.values]
        is_numbered = type(value) is int and value in [e.number for e in field.enum_type.values]
        if value not in names and not is_numbered:
            raise _mistake(at, unknown_name("value", str(value), names))
    elif field.type == field.TYPE_BOOL:
        if not isinstance(value, bool):
            raise _mistake(at, "expected true or false")
    elif value is None or isinstance(value, bool | list | dict):
        raise _mistake(
            at, "expected text" if field.type == field.TYPE_STRING else "expected a number"
        )


def _mistake(at: _At, cause: str) -> ValueError:
    return ValueError(f"{place(at)}: {cause}" if at else cause)
