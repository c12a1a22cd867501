"""The values that a message tells, however they are spelled: times, dates, amounts and names."""

from vitascope._language.values.items import Catalogue, Item, parts_of
from vitascope._language.values.spoken import Meaning, Value, date_meanings, read_values, values_in
from vitascope._language.values.telling import tells

__all__ = [
    "Catalogue",
    "Item",
    "Meaning",
    "Value",
    "date_meanings",
    "parts_of",
    "read_values",
    "tells",
    "values_in",
]
