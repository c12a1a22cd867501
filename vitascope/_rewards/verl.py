"""The same rewards in the two forms that verl's reward managers call."""

import difflib
import inspect
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from threading import Lock
from typing import Any

from vitascope._core.errors import InputError, VitascopeError, unknown_name
from vitascope._rewards.formula import Reward
from vitascope._rewards.groups import with_mean_for_none
from vitascope._rewards.judge_reward import JudgeReward
from vitascope._rewards.rollouts import split_turns

_SETTINGS = list(inspect.signature(JudgeReward).parameters)
# The last is verl's own, which only some of its trainers and managers pass on.
_PROMPT_KEYS = ("prompt", "question", "raw_prompt")
_prepared: dict[str, JudgeReward] = {}
_preparing = Lock()


def compute_score(
    data_source: Any,
    solution_str: str,
    ground_truth: Any,
    extra_info: Mapping[str, Any] | None = None,
    **reward_kwargs: Any,
) -> dict[str, float]:
    """One rollout's `score` and its parts. It raises if there is none: any number would train."""
    _, (reward,) = _judged([solution_str], [ground_truth], [extra_info or {}], reward_kwargs)
    if reward.value is None:
        raise VitascopeError(f"a rollout has no reward, and verl needs one: {reward.why_none}")
    return reward.parts | {"score": reward.value}


def compute_score_batch(
    data_sources: Sequence[Any],
    solution_strs: Sequence[str],
    ground_truths: Sequence[Any],
    extra_infos: Sequence[Mapping[str, Any] | None],
    **reward_kwargs: Any,
) -> list[dict[str, float]]:
    """Score a batch, for verl before 0.7.1. A missing reward becomes the mean of its group."""
    infos = [info or {} for info in extra_infos]
    names, rewards = _judged(solution_strs, ground_truths, infos, reward_kwargs)
    groups: dict[str, list[int]] = defaultdict(list)
    for place, (source, info) in enumerate(zip(data_sources, infos, strict=True)):
        groups[_key([source, info.get("index"), _prompt(info)])].append(place)
    scores: dict[int, float] = {}
    for places in groups.values():
        scores |= zip(places, with_mean_for_none([rewards[p].value for p in places]), strict=True)
    # verl needs the same keys for every rollout.
    return [
        dict.fromkeys(names, 0.0)
        | reward.parts
        | {"score": scores[place], "no_reward": float(reward.value is None)}
        for place, reward in enumerate(rewards)
    ]


def _judged(
    texts: Sequence[str],
    truths: Sequence[Any],
    infos: Sequence[Mapping[str, Any]],
    settings: Mapping[str, Any],
) -> tuple[list[str], list[Reward]]:
    """The names of the parts, and the rewards."""
    prompts, function = list(map(_prompt, infos)), _function(settings)
    completions = list(map(split_turns, texts)) if settings.get("multi_turn") else texts
    names = {name for info in infos for name in info} - {"prompts", "completions"}
    columns = {name: [info.get(name) for info in infos] for name in names}
    rewards = function._rewards(prompts, completions, columns | {"ground_truth": truths})
    return function._part_names, rewards


def _prompt(info: Mapping[str, Any]) -> Any:
    for key in _PROMPT_KEYS:
        if info.get(key) is not None:
            return info[key]
    raise InputError("verl passed no prompt to the reward: put it in extra_info, as `prompt`")


def _function(given: Mapping[str, Any]) -> JudgeReward:
    # verl adds arguments of its own, so only what looks like a misspelling is refused.
    known = [*_SETTINGS, "multi_turn"]
    for name in given.keys() - known:
        if difflib.get_close_matches(name, known, cutoff=0.75):
            raise InputError(unknown_name("setting", name, known))
    settings = {name: _from_config(given[name]) for name in _SETTINGS if name in given}
    with _preparing:
        if (key := _key(settings)) not in _prepared:
            _prepared[key] = JudgeReward(**settings)
        return _prepared[key]


def _from_config(value: Any) -> Any:
    # Hydra has mappings and lists of its own.
    if isinstance(value, Mapping):
        return {key: _from_config(item) for key, item in value.items()}
    is_list = isinstance(value, Sequence) and not isinstance(value, str)
    return list(map(_from_config, value)) if is_list else value


def _key(value: Any) -> str:
    return json.dumps(value, sort_keys=True, default=repr)
