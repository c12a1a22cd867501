"""What readers see of a run: its report, and its trials with the verdicts that are reported."""
