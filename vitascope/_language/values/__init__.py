"""The values that a message tells, however they are spelled: times, dates, amounts and names."""
