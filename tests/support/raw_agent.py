"""An agent on a stock gRPC server, written against the wire with no kit."""

import itertools
import json
from concurrent.futures import ThreadPoolExecutor

import grpc

from tests.support.authored import book
from vitascope.v1.agent_pb2 import ConverseRequest, ConverseResponse

READY = ConverseResponse(ready={"name": "raw"})
END_TURN = ConverseResponse(end_turn={})
STOP = ConverseResponse(end_turn={"stop": True})


def action(**fields):
    return ConverseResponse(action=fields)


def call(tool, arguments_json="{}"):
    return {"id": "a", "tool": tool, "arguments_json": arguments_json}


def books(requests, context):
    next(requests)
    yield action(calls=[call("create_booking", json.dumps(book()["create_booking"]))])
    next(requests)
    yield action(text="Your table is booked.")
    yield STOP


def sends(*events):
    """An agent that answers each user message with `events`."""

    def agent(requests, context):
        for request in requests:
            if request.HasField("user"):
                yield from events

    return agent


class RawAgent:
    """Plays `scripts` in turn, one for each conversation that has tools, and then the last one."""

    def __init__(self, scripts, tls=None, ready=READY, listen="127.0.0.1:0"):
        self.received, self.metadata = [], []
        self._scripts = itertools.chain(scripts, itertools.repeat(scripts[-1]))
        self.ready = ready
        converse = grpc.stream_stream_rpc_method_handler(
            self._converse,
            ConverseRequest.FromString,
            lambda event: event if isinstance(event, bytes) else event.SerializeToString(),
        )
        service = grpc.method_handlers_generic_handler(
            "vitascope.v1.AgentService", {"Converse": converse}
        )
        self.server = grpc.server(ThreadPoolExecutor(8), [service])
        if tls:
            self.url = f"grpcs://127.0.0.1:{self.server.add_secure_port(listen, tls)}"
        else:
            self.url = f"grpc://127.0.0.1:{self.server.add_insecure_port(listen)}"
        self.server.start()

    def _converse(self, requests, context):
        self.metadata.append(dict(context.invocation_metadata()))
        requests = (self.received.append(request) or request for request in requests)
        start = next(requests).start
        yield self.ready
        if start.tools:
            yield from next(self._scripts)(requests, context)

    @property
    def conversation_ids(self):
        return [r.start.conversation_id for r in self.received if r.HasField("start")]
