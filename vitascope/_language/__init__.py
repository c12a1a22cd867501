"""What code can read in free text: sentences, plain cues, and values such as times and prices."""
