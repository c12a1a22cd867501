"""Gold labels, from people, teacher models or injected faults."""
