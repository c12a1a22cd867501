"""One task in VitaBench's format. The world service checks its environment."""

import re
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from vitascope._core.text import to_json, well_formed
from vitascope._tasks.language import language_of
from vitascope._tasks.messages import VitaBenchMessage, steps_of
from vitascope.v1 import judge_pb2
from vitascope.v1.orchestrator_pb2 import Task, TaskKey
from vitascope.v1.trajectory_pb2 import Step
from vitascope.v1.user_sim_pb2 import UserSpec
from vitascope.v1.world_pb2 import WorldSpec

CROSS_DOMAIN = "cross_domain"
_PROVIDERS_OF = {
    "delivery": ("stores",),
    "instore": ("shops",),
    "ota": ("hotels", "attractions", "flights", "trains"),
}
_NullAsEmpty = BeforeValidator(lambda value: [] if value is None else value)
_Count = Annotated[int, Field(ge=0, lt=2**32)]
_Text = Annotated[
    str,
    BeforeValidator(lambda value: "" if value is None else value),
    AfterValidator(lambda text: well_formed(text).strip()),
]


class _Model(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _Line(_Model):
    product_id: str
    quantity: _Count = 1
    date: _Text = ""


class _Place(_Model):
    address: _Text = ""
    longitude: float | None = None
    latitude: float | None = None


class _Required(_Model):
    """An order, a table booking or a reservation, told apart by the name of its id."""

    order_id: str = ""
    book_id: str | None = None
    reservation_id: str | None = None
    order_type: str = ""
    store_id: str = ""
    shop_id: str = ""
    status: _Text = ""
    location: _Place | _Text = ""
    dispatch_time: _Text = ""
    delivery_time: _Text = ""
    book_time: _Text = ""
    reservation_time: _Text = ""
    create_time: _Text = ""
    note: _Text = ""
    customer_count: _Count = 1
    products: Annotated[list[_Line], _NullAsEmpty] = []
    nested: list["_Required"] = []

    @model_validator(mode="before")
    @classmethod
    def _lift_nested_orders(cls, entry: Any) -> Any:
        """A misplaced bracket leaves whole orders among the lines of some published tasks."""
        if not (isinstance(entry, dict) and isinstance(entry.get("products"), list)):
            return entry
        nested = [p for p in entry["products"] if isinstance(p, dict) and "products" in p]
        lines = [p for p in entry["products"] if p not in nested]
        return entry | {"products": lines, "nested": nested}

    def records(self) -> Iterator[judge_pb2.RequiredRecord]:
        record = judge_pb2.RequiredRecord(
            provider_id=(self.store_id or self.shop_id).strip(),
            cancelled=self.status == "cancelled",
            status=self.status,
            create_time=self.create_time,
            note=self.note,
        )
        # Some published bookings and reservations have each other's name for the time.
        times = self.dispatch_time, self.delivery_time, self.book_time, self.reservation_time
        record.times.extend(filter(None, times))
        if isinstance(self.location, _Place):
            record.place.CopyFrom(judge_pb2.Place(**self.location.model_dump()))
        elif self.location:
            record.place.address = self.location
        if self.book_id is not None:
            record.kind, record.id, record.party_size = "booking", self.book_id, self.customer_count
        elif self.reservation_id is not None:
            record.kind, record.id = "reservation", self.reservation_id
            record.party_size = self.customer_count
        else:
            record.kind, record.id = self.order_type, self.order_id
            for line in self.products:
                record.lines.add(product_id=line.product_id, quantity=line.quantity, date=line.date)
        yield record
        for order in self.nested:
            yield from order.records()


class _ExpectedState(_Model):
    required_orders: Annotated[list[_Required], _NullAsEmpty] | None = None
    state_rubrics: Annotated[list[str], _NullAsEmpty] = []


class _Criteria(_Model):
    expected_states: Annotated[list[_ExpectedState], _NullAsEmpty] = []
    overall_rubrics: Annotated[list[str], _NullAsEmpty] = []

    def as_message(self) -> judge_pb2.Criteria:
        stated = [text for state in self.expected_states for text in state.state_rubrics]
        rubric = dict.fromkeys(text for text in stated + self.overall_rubrics if text.strip())
        criteria = judge_pb2.Criteria()
        for number, text in enumerate(rubric):
            criteria.rubric.add(id=f"rubric_{number}", description=well_formed(text))
        # Every state repeats the whole list.
        required = self.expected_states[0].required_orders if self.expected_states else None
        if required is not None:
            records = [record for entry in required for record in entry.records()]
            criteria.required_state.CopyFrom(judge_pb2.RequiredState(records=records))
        return criteria


class _Scenario(_Model):
    user_profile: dict[str, Any] | str = {}


class _Task(_Model):
    id: str = Field(min_length=1)
    domain: str | None = None
    environment: dict[str, Any]
    user_scenario: _Scenario = _Scenario()
    instructions: str = Field(pattern=r"\S")
    message_history: Annotated[list[VitaBenchMessage], _NullAsEmpty] = []
    evaluation_criteria: _Criteria | None = None

    def domains(self) -> list[str]:
        """The label is free text in the published files, so the providers count too."""
        label = re.sub(r"[^a-z,]", "", (self.domain or "").lower())
        found = [
            domain
            for domain, collections in _PROVIDERS_OF.items()
            if label.startswith(domain) or any(map(self.environment.get, collections))
        ]
        if len(found) > 1 or "," in label:
            return list(_PROVIDERS_OF)
        if not found:
            raise ValueError(f"domain: expected one of {', '.join(_PROVIDERS_OF)}")
        return found

    def history(self) -> list[Step]:
        steps = steps_of(self.message_history)
        for step in steps:
            step.given = True
            if step.unrun_calls:
                raise ValueError("message_history: a tool call has no result")
        return steps


def read_vitabench(source: Any) -> Task:
    """Split a task into its parts. Raises ValueError, or pydantic's subclass of it."""
    task = _Task.model_validate(source)
    domains, language = task.domains(), language_of(task.instructions)
    return Task(
        key=TaskKey(suite=suite_of(domains), language=language, id=task.id),
        world=WorldSpec(domains=domains, language=language, state_json=to_json(task.environment)),
        user=UserSpec(
            goal=well_formed(task.instructions),
            profile_json=to_json(task.user_scenario.user_profile),
        ),
        criteria=(task.evaluation_criteria or _Criteria()).as_message(),
        history=task.history(),
        source_json=to_json(source),
    )


def suite_of(domains: list[str]) -> str:
    return domains[0] if len(domains) == 1 else CROSS_DOMAIN
