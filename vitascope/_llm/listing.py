"""What litellm's bundled list says about a model, without the seconds that its import takes."""

import json
import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_LIST = "model_prices_and_context_window_backup.json"
_LONGEST_ENTRY = 20_000


@cache
def listed(model: str) -> dict[str, Any]:
    """The entry with exactly this name, or an empty one. Parsing the whole list takes 35 MB."""
    package = find_spec("litellm")
    assert package and package.origin
    content = Path(package.origin).with_name(_LIST).read_bytes()
    key = re.search(re.escape(json.dumps(model).encode()) + rb"\s*:\s*(?=\{)", content)
    if not key:
        return {}
    text = content[key.end() : key.end() + _LONGEST_ENTRY].decode(errors="replace")
    entry: dict[str, Any] = json.JSONDecoder().raw_decode(text)[0]
    return entry if "litellm_provider" in entry else {}
