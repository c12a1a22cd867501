"""A name server on loopback, which plays a cluster's DNS."""

import socket
import struct
import threading
from contextlib import contextmanager
from socketserver import BaseRequestHandler, UDPServer


class _Lookup(BaseRequestHandler):
    def handle(self):
        query, reply_to = self.request
        end = query.index(b"\0", 12) + 5
        service = query[13 : 13 + query[12]].decode().lower()
        hosts = self.server.hosts.get(service, []) if query[end - 4 : end - 2] == b"\0\1" else []
        records = [
            b"\xc0\x0c" + struct.pack("!HHIH", 1, 1, 0, 4) + socket.inet_aton(h) for h in hosts
        ]
        head = query[:2] + struct.pack("!5H", 0x8180, 1, len(records), 0, 0)
        reply_to.sendto(head + query[12:end] + b"".join(records), self.client_address)


class _NameServer(UDPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Lookup)
        self.hosts = {}
        """The addresses of each service."""

    def target(self, service, port):
        """An address that gRPC looks up here."""
        return f"dns://127.0.0.1:{self.server_address[1]}/{service}.vitascope.test.:{port}"


@contextmanager
def name_server():
    with _NameServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
