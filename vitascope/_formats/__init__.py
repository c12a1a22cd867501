"""Files that other programs write or read, with each format's reader beside its writer.

`reading.read_logs` imports files, and `writing.WRITERS` exports a run.
"""
