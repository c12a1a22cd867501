"""What a command's exit status means."""

DONE = 0
CHECK_FAILED = 1
BAD_INPUT = 2
INCOMPLETE = 3
