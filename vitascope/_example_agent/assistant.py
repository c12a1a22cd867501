"""The example agent's one routine: ask what is missing, offer a table, book it."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from vitascope._example_agent.wishes import Wishes, agrees
from vitascope._io.documents import read_yaml
from vitascope.agent import Conversation, ToolResult
from vitascope.v1.trajectory_pb2 import STEP_KIND_AGENT, STEP_KIND_USER

_Row = dict[str, Any]
_NEEDED_TOOLS = {"search_restaurants", "query_availability", "create_booking"}


async def example(chat: Conversation) -> None:
    assistant = _Assistant(chat)
    assistant.catch_up()
    async for message in chat.user_messages():
        await chat.say(await assistant.answer(message))


@cache
def _lines() -> dict[str, dict[str, str]]:
    lines: dict[str, dict[str, str]] = read_yaml(Path(__file__).with_name("lines.yaml"))
    return lines


class _Assistant:
    def __init__(self, chat: Conversation) -> None:
        self._chat = chat
        self._lines = _lines()[chat.language]
        self._tools = {tool["name"] for tool in chat.tools}
        self._wishes = Wishes()
        self._heard: list[str] = []
        self._asked: set[str] = set()
        self._offer: _Row | None = None
        self._has_offered = False
        self._finished = False

    def catch_up(self) -> None:
        """Take in the finished turns of a history. An offer is looked up again if accepted."""
        history = self._chat.history
        unfinished = history[-1].turn if history and history[-1].kind != STEP_KIND_AGENT else None
        for step in history:
            if step.kind == STEP_KIND_USER and step.turn != unfinished:
                self._wishes.update(step.text, self._chat.now.date())
                self._heard.append(step.text)
            elif step.kind == STEP_KIND_AGENT:
                self._asked |= {name for name, line in self._lines.items() if line == step.text}
                self._has_offered = step.text.endswith(self._lines["offer"][-8:])

    async def answer(self, message: str) -> str:
        before = replace(self._wishes)
        self._wishes.update(message, self._chat.now.date())
        self._heard.append(message)
        unchanged = self._wishes == before
        if self._finished and unchanged:
            return self._lines["goodbye"]
        if not self._tools >= _NEEDED_TOOLS:
            return self._finish("cannot")
        if self._has_offered and unchanged and agrees(message):
            offer = self._offer or await self._find_table(await self._place())
            return await self._book(offer) if offer else self._finish("none")
        return await self._propose()

    async def _propose(self) -> str:
        place = await self._place()
        wishes = self._wishes
        known = {
            "where": place,
            "how_many": wishes.party_size,
            "which_day": wishes.day,
            "what_time": wishes.time,
        }
        for question, answer in known.items():
            if not answer and question not in self._asked:
                self._asked.add(question)
                return self._lines[question]
        self._finished, self._offer = False, await self._find_table(place)
        self._has_offered = bool(self._offer)
        return self._lines["offer"].format(**self._offer) if self._offer else self._finish("none")

    async def _place(self) -> str | None:
        """The office if it is mentioned. Otherwise the search finds an area in their words."""
        words = " ".join(self._heard)
        if "where" in self._asked or not re.search("office|work|单位|公司", words.lower()):
            return words
        if "get_user_profile" not in self._tools:
            return None
        rows = (await self._call("get_user_profile")).rows
        return rows[0].get("office_location") if rows else None

    async def _find_table(self, place: str | None) -> _Row | None:
        wishes, call, time = self._wishes, self._call, self._wishes.time or "19:00"
        found = await call("search_restaurants", area=place, max_price_per_person=wishes.budget)
        if "Known areas" in found.text:
            found = await call("search_restaurants", max_price_per_person=wishes.budget)
        day = wishes.day or self._chat.now.date()
        terms = {"date": str(day), "party_size": wishes.party_size or 2}
        for restaurant in sorted(found.rows, key=self._preference):
            if wishes.no_spice and not restaurant.get("non_spicy_dishes"):
                continue
            table = terms | {"restaurant_id": restaurant["id"]}
            for free in (await call("query_availability", **table)).rows:
                if time in free["free_times"]:
                    price = free["price_per_person"]
                    return table | {"time": time, "name": restaurant["name"], "price": price}
        return None

    def _preference(self, restaurant: _Row) -> tuple[bool, float]:
        words = " ".join(self._heard).lower()
        marks = [restaurant["name"], restaurant["cuisine"], *restaurant["tags"]]
        is_mentioned = any(mark and mark.lower() in words for mark in marks)
        return not is_mentioned, restaurant["price_per_person"] * self._wishes.cheapest

    async def _book(self, offer: _Row) -> str:
        terms = {key: offer[key] for key in ("restaurant_id", "date", "time", "party_size")}
        result = await self._call("create_booking", **terms)
        if result.outcome == "refused":  # The table has gone in the meantime.
            return await self._propose()
        return self._finish("booked" if result.ok else "failed").format(**offer)

    async def _call(self, tool: str, **arguments: Any) -> ToolResult:
        result = await self._chat.call(tool, **arguments)
        return await self._chat.call(tool, **arguments) if result.outcome == "error" else result

    def _finish(self, line: str) -> str:
        self._finished, self._has_offered = True, False
        return self._lines[line]
