"""A world's state as plain JSON, and the records in it."""

from typing import Any

State = dict[str, Any]


def records_of(part: Any) -> dict[str, Any]:
    """One part of a state by record id. A part that is no collection is one record, with no id."""
    if isinstance(part, dict) and all(isinstance(record, dict) for record in part.values()):
        return part
    if isinstance(part, list) and all(isinstance(record, dict) for record in part):
        return {str(record.get("id", position)): record for position, record in enumerate(part)}
    return {"": part}


def ids_of(record: Any) -> list[str]:
    """The values by which a nested record may be named, such as its `product_id`."""
    fields = record.items() if isinstance(record, dict) else ()
    return [str(value) for name, value in fields if name == "id" or name.endswith("_id")]


def leaves(value: Any) -> list[Any]:
    """Every plain value in a document."""
    if isinstance(value, dict | list):
        children = value.values() if isinstance(value, dict) else value
        return [leaf for child in children for leaf in leaves(child)]
    return [] if value is None else [value]
