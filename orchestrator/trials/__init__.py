"""The stages of one trial: simulate, grade and diagnose."""
