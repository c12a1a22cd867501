"""The state that tools read and change, and the two ways for a tool to fail."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, PrivateAttr

from vitascope._text import fingerprint


class Refusal(Exception):
    """The world says no. The agent is shown the message, and any change is undone."""


class ToolError(Exception):
    """Like a refusal, but it counts toward the trial's limit on errors."""


class Record(BaseModel):
    """Keys that a record does not declare are dropped on loading, so no tool can reveal them."""

    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True, allow_inf_nan=False)


class World(Record):
    """A domain's subclass adds its data. A field that maps ids to records is a collection."""

    time: datetime
    _language: Literal["chinese", "english"] = PrivateAttr("english")
    _id_seed: str = PrivateAttr("")
    _ids_made: int = PrivateAttr(0)

    @property
    def language(self) -> Literal["chinese", "english"]:
        return self._language

    def new_id(self, prefix: str) -> str:
        """An id that is the same whenever this trial makes the same calls."""
        self._ids_made += 1
        return prefix + fingerprint(self._id_seed, str(self._ids_made))[:10]
