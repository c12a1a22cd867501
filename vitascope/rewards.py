"""Reward functions for training, which get their signals from the judge service:

    reward = JudgeReward("127.0.0.1:50053", weights={"claim_support": 1}, model="claims")
    GRPOTrainer(model, reward_funcs=reward, train_dataset=prompts).train()

For verl, `reward.custom_reward_function.path` is `pkg://vitascope.rewards`. Given this file's path
instead, verl loads it outside its package, so its imports must stay absolute.
"""

from vitascope._core.errors import VitascopeError
from vitascope._rewards.judge_reward import JudgeReward
from vitascope._rewards.verl import compute_score, compute_score_batch

__all__ = ["JudgeReward", "VitascopeError", "compute_score", "compute_score_batch"]
