"""Reports and diagnoses as the JSON that `--json` prints."""
