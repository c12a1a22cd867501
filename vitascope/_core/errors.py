"""Errors that are a message for a person. They cross gRPC as statuses and print with no trace."""

import difflib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from vitascope._core.text import cut

if TYPE_CHECKING:
    from pydantic import ValidationError

_MOST_NAMES_LISTED = 12
_MOST_PROBLEMS_LISTED = 3
_LONGEST_NAME = 200


class VitascopeError(Exception):
    """Something could not be done, and the message says why."""


class InputError(VitascopeError):
    """A file, name or setting is wrong."""


class NotFoundError(InputError):
    """The thing that was named does not exist."""


class PreconditionError(InputError):
    """The request is well formed, but something must change before it can succeed."""


class AccessError(InputError):
    """A service refused our token."""


class TaskError(InputError):
    """A mistake at a known place in a task, whose file and line are added further up."""

    def __init__(self, where: str, cause: str) -> None:
        super().__init__(f"{_cut(where)}: {cause}" if where else cause)
        self.place, self.cause = where, cause


class UnavailableError(VitascopeError):
    """A service could not be reached."""


class BusyError(UnavailableError):
    """This service cannot take the call now. A replica of it may, or it may later."""


@contextmanager
def needing_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import in the block into advice to install an extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise PreconditionError(
            f"{purpose} needs {error.name}; install Vitascope with its `{extra}` extra: "
            f"pip install '.[{extra}]'"
        ) from None


def unknown_name(what: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is unknown, and offer the nearest known name or else a few of them."""
    name, names = _cut(name), list(known)
    message = f"unknown {what} {name!r}"
    if nearest := difflib.get_close_matches(name, names, n=1):
        return f"{message}; did you mean {nearest[0]!r}?"
    if not names:
        return message
    more = ", ..." if len(names) > _MOST_NAMES_LISTED else ""
    return f"{message}; known: {', '.join(map(_cut, names[:_MOST_NAMES_LISTED]))}{more}"


def _cut(name: str) -> str:
    # Its spaces are kept, since they may be what is wrong with it.
    return cut(name, _LONGEST_NAME)


def place(path: Sequence[str | int]) -> str:
    """A path into a document, such as `stores.S1.products[0].price`."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path).lstrip(
        "."
    )


def plain_cause(message: str) -> str:
    """One of pydantic's messages, without its prefix or the name of our model."""
    return message.removeprefix("Value error, ").partition(" or instance of ")[0]


def validation_message(error: "ValidationError") -> str:
    """pydantic's findings in one line. Values are left out, since one may be a key."""
    problems = []
    for found in error.errors(include_url=False):
        cause = plain_cause(found["msg"])
        problems.append(f"{_cut(place(found['loc']))}: {cause}" if found["loc"] else cause)
    rest = len(problems) - _MOST_PROBLEMS_LISTED
    return "; ".join(problems[:_MOST_PROBLEMS_LISTED]) + (f" (and {rest} more)" if rest > 0 else "")


def first_leaf(error: BaseException) -> BaseException:
    """The first error inside the groups that a task group wraps it in."""
    return first_leaf(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


class ToolCrash(VitascopeError):
    """A tool raised, hung or gave what cannot be sent. The trial is invalid."""
