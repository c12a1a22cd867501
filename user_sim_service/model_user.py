"""A user played by a model."""

from vitascope._llm import ChatModel, Message, ModelError
from vitascope._prompts import Prompts
from vitascope._text import STOP_TOKEN, USER_STOP_TOKENS, split_stop
from vitascope.v1.trajectory_pb2 import STEP_KIND_USER
from vitascope.v1.user_sim_pb2 import NextTurnRequest, NextTurnResponse

SIMULATOR = "user_simulator"
DUMMY = "dummy_user"
PROMPTS = Prompts("user_sim_service")
_TRIES = 3


async def next_turn(model: ChatModel, request: NextTurnRequest) -> NextTurnResponse:
    has_spoken = any(said.speaker == STEP_KIND_USER for said in request.dialogue)
    if request.config.kind == DUMMY and has_spoken:
        return NextTurnResponse(stop=True)
    response = NextTurnResponse()
    messages = _messages(request)
    for attempt in range(_TRIES):
        try:
            reply = await model.complete(messages, response.usage, seed=request.seed + attempt)
        except ModelError as error:
            response.failure = f"the user's {error}"
            return response
        text, stop = split_stop(reply.text, USER_STOP_TOKENS)
        # A user who leaves before saying a word has given the agent nothing to fail at.
        if text or (stop and has_spoken):
            response.text, response.stop, response.reasoning = text, stop, reply.reasoning
            return response
    response.failure = f"the user's model {model.name!r} said nothing in {_TRIES} tries"
    return response


def _messages(request: NextTurnRequest) -> list[Message]:
    """The dialogue with the roles swapped: to this model, the user's lines are its own."""
    system = PROMPTS.render(
        request.config.kind,
        request.language,
        profile=request.user.profile_json,
        goal=request.user.goal,
        stop=STOP_TOKEN,
    )
    return [
        {"role": "system", "content": system},
        *(
            {
                "role": "assistant" if said.speaker == STEP_KIND_USER else "user",
                "content": said.text,
            }
            for said in request.dialogue
        ),
    ]
