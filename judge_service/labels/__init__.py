"""Gold labels, from people, teacher models or injected faults.

A gold label is a `Reference` message: one item to judge, its labellers' votes and its answer.
The public functions are in `exporting`, `importing`, `injection` and `teaching`. They use `sheets`,
`injectors` and `teachers`, and read and write files through `gold`.
"""
