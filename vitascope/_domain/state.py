"""The state that tools read and change, and the two ways for a tool to fail."""

from datetime import datetime
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr

from vitascope._core.dates import year_first
from vitascope._core.text import fingerprint


class Refusal(Exception):
    """The world says no. The agent is shown the message, and any change is undone."""


class ToolError(Exception):
    """Like a refusal, but it counts toward the trial's limit on errors."""


class Record(BaseModel):
    """A pydantic model. A task may list records, which are then keyed by their `id_field`."""

    id_field: ClassVar[str] = "id"

    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True, allow_inf_nan=False)


def _spelt_out(time: Any) -> Any:
    if isinstance(time, int | float):  # pydantic would read it as seconds since 1970.
        raise ValueError("write a date and time, such as 2026-03-05 18:30")
    return year_first(time)


class World(Record):
    """A domain's subclass adds its data. A field that maps ids to records is a collection."""

    # VitaBench's files call it `time`.
    current_time: Annotated[datetime, BeforeValidator(_spelt_out)] = Field(
        validation_alias=AliasChoices("current_time", "time")
    )
    user_id: str
    user_profile: dict[str, Any] = {}
    _language: Literal["chinese", "english"] = PrivateAttr("english")
    _id_seed: str = PrivateAttr("")
    _ids_made: int = PrivateAttr(0)

    @property
    def language(self) -> Literal["chinese", "english"]:
        return self._language

    @property
    def local_time(self) -> datetime:
        """The time on the user's clock, with no offset."""
        return self.current_time.replace(tzinfo=None)

    def new_id(self, prefix: str) -> str:
        """An id that is the same whenever this trial makes the same calls."""
        self._ids_made += 1
        return prefix + fingerprint(self._id_seed, str(self._ids_made))[:10]
