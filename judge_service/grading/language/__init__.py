"""What was proposed, agreed and claimed in a conversation.

Code settles what the world's values and the scripted user's acts show (`write_facts`, `consent`,
`claims`). The rest becomes `questions`, which the judge's model answers in one `reading`.
"""
