"""Chat messages as other programs write them, read into a trajectory.

`messages` reads a message: `envelopes` finds its role, and `contents` and `parts` its `pieces`.
`dialogue` pairs calls with results and makes the steps.
"""
