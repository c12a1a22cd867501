"""Rewards for a trainer's rollouts, from the judge service."""

import json
import logging
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from vitascope._core import enums
from vitascope._core.errors import InputError, UnavailableError
from vitascope._io.certificates import DEFAULT_FOLDER, read_certificates, require_certified
from vitascope._io.documents import read_yaml
from vitascope._rewards import trl
from vitascope._rewards.formula import GUARDRAIL, NO_OUTCOME, Formula, Reward
from vitascope._rewards.judge import Judge
from vitascope._rewards.rollouts import read_rollout
from vitascope._rewards.weights import OUTCOME, RULES, default_weights, read_weights
from vitascope.v1.diagnosis_pb2 import JUDGE_INTERFACE_UNSPECIFIED, JudgeInterface
from vitascope.v1.judge_pb2 import SignalChoice
from vitascope.v1.trajectory_pb2 import ModelChoice

_Path = str | os.PathLike[str]
_log = logging.getLogger("vitascope.rewards")


class JudgeReward:
    """A reward function for TRL's `GRPOTrainer`. docs/reference/rewards.md describes the arguments.

    Making one checks the weights, the judge and the certificates, before any training.
    """

    def __init__(
        self,
        judge: str = "127.0.0.1:50053",
        *,
        weights: str | Mapping[str, float] | None = None,
        outcome: str | Callable[..., Sequence[float | None]] | None = None,
        tools: Sequence[Mapping[str, Any]] | None = None,
        model: str = "",
        routes: Mapping[str, str] | None = None,
        interface: str = "",
        signal_files: Sequence[_Path] = (),
        certificates: _Path | None = None,
        allow_uncalibrated: bool = False,
        max_concurrency: int = 16,
        token: str | None = None,
        tls_ca: _Path | None = None,
        tls_cert: _Path | None = None,
        tls_key: _Path | None = None,
    ) -> None:
        if weights is None:
            weights = default_weights(has_outcome=outcome is not None)
        weights = read_weights(weights)
        if outcome is not None and OUTCOME not in weights:
            raise InputError("an outcome is given, and the weights have none for it")
        if max_concurrency < 1:
            raise InputError("max_concurrency must be at least 1")
        self._outcome, self._tools = outcome or OUTCOME, tools
        tls = [Path(file) if file else None for file in (tls_ca, tls_cert, tls_key)]
        self._judge = Judge(judge, token, tls, max_concurrency)
        folder = certificates or os.environ.get("VITASCOPE_CERTIFICATES") or DEFAULT_FOLDER
        own = [read_yaml(Path(file)) for file in signal_files]
        own_ids = [each.get("id") for each in own if isinstance(each, dict)]
        how = enums.parse(JudgeInterface, interface) if interface else JUDGE_INTERFACE_UNSPECIFIED
        choice = SignalChoice(
            ids=[RULES, *(name for name in weights if name not in (OUTCOME, *own_ids))],
            definitions_json=[json.dumps(each, default=str) for each in own],
            model=ModelChoice(name=model),
            routes={name: ModelChoice(name=to) for name, to in (routes or {}).items()},
            interface=how,
            certificates=read_certificates(Path(folder)),
        )
        try:
            signals = self._judge.prepare(choice)
        except InputError as error:
            raise type(error)(str(error).replace("--evaluator-llm", "`model`")) from None
        self._formula = Formula(weights, signals)
        self._part_names = [*self._formula.weights, GUARDRAIL]
        if not allow_uncalibrated:
            used, insist = self._formula.signals, "allow_uncalibrated=True"
            require_certified(used, choice.certificates, to="reward", insist=insist)

    def __call__(
        self, prompts: Sequence[Any], completions: Sequence[Any], **columns: Any
    ) -> list[float | None]:
        """A reward for each completion, or None for one that could not be judged."""
        trl.require_recent_trl()
        rewards = self._rewards(prompts, completions, columns)
        if log_metric := columns.get("log_metric"):
            trl.log_parts(rewards, self._part_names, log_metric)
        trainer = getattr(log_metric, "__self__", None)  # TRL hands over no other way to it.
        return trl.for_trainer([reward.value for reward in rewards], trainer)

    def _rewards(
        self, prompts: Sequence[Any], completions: Sequence[Any], columns: Mapping[str, Any]
    ) -> list[Reward]:
        outcomes = self._outcomes(prompts, completions, columns)
        tools = columns.get("tools", [None] * len(prompts))
        if len(set(map(len, (prompts, completions, tools, outcomes)))) > 1:
            raise InputError("each completion needs one prompt, and one value in each column")
        rollouts = [
            read_rollout(prompt, completion, self._tools if own is None else own, outcome)
            for prompt, completion, own, outcome in zip(
                prompts, completions, tools, outcomes, strict=True
            )
        ]
        diagnoses = self._judge.diagnose([r.trajectory for r in rollouts], self._formula.signals)
        rewards = [
            Reward(why_none=rollout.unreadable)
            if rollout.unreadable
            else self._formula.reward(rollout.trajectory, diagnosis.results, rollout.outcome)
            for rollout, diagnosis in zip(rollouts, diagnoses, strict=True)
        ]
        _report_missing(rewards)
        return rewards

    def _outcomes(
        self, prompts: Sequence[Any], completions: Sequence[Any], columns: Mapping[str, Any]
    ) -> Sequence[Any]:
        if OUTCOME not in self._formula.weights:
            return [None] * len(prompts)
        if callable(self._outcome):
            return self._outcome(prompts=prompts, completions=completions, **columns)
        if self._outcome not in columns:
            raise InputError(f"the outcome has a weight, and the data has no {self._outcome!r}")
        return list(columns[self._outcome])


def _report_missing(rewards: Sequence[Reward]) -> None:
    """Warn of missing rewards, or raise if so many are missing that the judge must be down."""
    missing = [reward.why_none for reward in rewards if reward.why_none]
    unjudged = [why for why in missing if why != NO_OUTCOME]
    if 2 * len(unjudged) > len(rewards):
        raise UnavailableError(
            f"{len(unjudged)} of {len(rewards)} rollouts could not be judged, so none was "
            f"rewarded: {unjudged[0]}"
        )
    if missing:
        _log.warning("%d of %d rollouts have no reward: %s", len(missing), len(rewards), missing[0])
