"""The smallest agent: it looks up the user and tells them what it found.

python examples/kit_agent.py [HOST:PORT]
"""

import sys

from vitascope.agent import Conversation, serve


async def assistant(chat: Conversation) -> None:
    async for text in chat.user_messages():
        # Your own agent goes here, with `chat.tools`, `chat.now` and `chat.call` for its tools.
        profile = await chat.call("get_user_profile")
        await chat.say(f"You said {text!r}. I cannot help yet, but I know this: {profile.text}")


if __name__ == "__main__":
    serve(assistant, *sys.argv[1:2])
