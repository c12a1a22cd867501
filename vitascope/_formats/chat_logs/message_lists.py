"""Messages with no record around them: an array of them, an array a line, or one a line."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from vitascope._chat.envelopes import is_message
from vitascope._chat.fields import Fields
from vitascope._chat.lenient import as_text
from vitascope._formats.common.conversation import episode_of
from vitascope._formats.common.document import MOST_RECORD_CHARACTERS, TOO_LONG
from vitascope._formats.common.importer import Episode, Format, each_file
from vitascope._formats.common.records import Problems, Record, file_stem
from vitascope._io.spool import Spool

_ID_KEYS = ("conversation_id", "session_id", "thread_id", "chat_id")
_Key = tuple[int, str]
"""The number of an array in its file, and the conversation that a message names."""


def _episodes(records: Iterable[Record], problems: Problems) -> Iterator[Episode]:
    # Conversations may be interleaved, so the messages wait in a spool.
    spool: Spool[str] = Spool()
    found: dict[_Key, tuple[Record, list[int]]] = {}
    sizes: Counter[_Key] = Counter()
    for key, record, message in _keyed(records):
        _, places = found.setdefault(key, (record, []))
        text = json.dumps(message, ensure_ascii=False, default=list)  # It may hold a `LongList`.
        sizes[key] += len(text)
        if sizes[key] <= MOST_RECORD_CHARACTERS:
            places.append(spool.append(text))
    for number, (key, (record, places)) in enumerate(found.items(), 1):
        with problems.at(record):
            if len(spool) == 1 and not key[0]:
                raise ValueError("the file is one message: put a conversation's in one array")
            if sizes[key] > MOST_RECORD_CHARACTERS:
                raise ValueError(TOO_LONG)
            name = key[1] or f"{file_stem(record.path)}:{number}"
            logged = {"id": name, "messages": [json.loads(spool[place]) for place in places]}
            is_sharegpt = any(isinstance(m, dict) and "from" in m for m in logged["messages"])
            yield episode_of(record, logged, problems, is_for_training=is_sharegpt)


def _keyed(records: Iterable[Record]) -> Iterator[tuple[_Key, Record, Any]]:
    """Pair each message with its conversation. One that names none goes with the one before."""
    array, name = 0, ""
    for record in records:
        if isinstance(record.value, list):  # An array in an array.
            array, name = array + 1, ""
            yield from (((array, ""), record.place(), message) for message in record.value)
            continue
        if record.within == "[0]":
            array, name = array + 1, ""
        if isinstance(record.value, dict):
            name = as_text(Fields(record.value).take(*_ID_KEYS)) or name
        yield (array, name), replace(record.place(), within=""), record.value


FORMAT = Format("arrays or lines of chat messages", is_message, each_file(_episodes))
