"""Measuring a judge against gold labels, and certifying it.

`calibrating` is the public function. It asks the judge through `evaluator`, scores the answers in
`measurement` and `accuracy`, decides in `certification` and reports through `results`.
"""
