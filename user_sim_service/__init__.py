"""The user simulator service. Private; its contract is user_sim.proto.

`service` works out the `situation` from the dialogue, and asks `scripted_user` or `model_user` for
the next turn. `guard` checks what a model wrote, and `turns` and `wording` make the fixed lines.
"""
