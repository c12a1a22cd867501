"""Training a small judge, the student, from gold labels and teacher models.

`distilling` is the public function. It builds a `training_set`, and `pipeline` trains and measures
a student on it. `KIND_trainer` turns examples into a kind's inputs, and `KIND` holds its network.
"""
