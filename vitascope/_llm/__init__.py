"""The one way that any service talks to a chat model.

A `ModelPool` turns an entry of `config` into a `ChatModel`, which adds retries and accounting to a
transport (`direct` or `through_litellm`). `reply` reads what comes back.
"""

from vitascope._llm.chat import ChatModel, ProbeResult
from vitascope._llm.config import ModelCatalog
from vitascope._llm.errors import ContextOverflowError, ModelError, RejectedError
from vitascope._llm.pool import ModelPool
from vitascope._llm.reply import Message, Reply

__all__ = [
    "ChatModel",
    "ContextOverflowError",
    "Message",
    "ModelCatalog",
    "ModelError",
    "ModelPool",
    "ProbeResult",
    "RejectedError",
    "Reply",
]
