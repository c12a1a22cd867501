"""The checks of a task's criteria. Code decides them, and asks a model only about free text."""
