"""Whether a conversation met its task: by a model reading it, and by the state it left."""
