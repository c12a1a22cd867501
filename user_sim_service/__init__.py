"""The user simulator service. Private; its contract is user_sim.proto.

`service` works out the `situation` from the dialogue, and asks `scripted_user` or `model_user` for
the next turn. `turns` makes a turn from the task's lines or from fixed ones.
"""
