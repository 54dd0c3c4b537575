"""A model server on loopback that misbehaves on request."""

import json
import socket
import struct
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

# The model flags "win" and "prize". Of each six: 2 hits, 1 miss, 1 false alarm, 2 true negatives.
KINDS = [
    ("spam", "win cash"),
    ("spam", "a prize"),
    ("spam", "cheap pills"),
    ("ham", "did we win"),
    ("ham", "lunch"),
    ("ham", "see you"),
]


def samples(n):
    truth = [KINDS[i % 6][0] for i in range(n)]
    return truth, [f"{KINDS[i % 6][1]} {i}" for i in range(n)]


def classify(text):
    return "spam" if "win" in text or "prize" in text else "ham"


def honest(request):
    return {"label": classify(request.json["text"]), "score": 0.75}


def http(status, body=b"", **headers):
    """A whole reply, as the bytes on the wire."""
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    headers = {"Content_Length": len(body), **headers}
    lines = [f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items()]
    return f"HTTP/1.1 {status} X\r\n{''.join(lines)}\r\n".encode() + body


def reset(request):
    request.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    request.close()


def then_hang_up(data):
    def behave(request):
        request.socket.sendall(data)
        request.socket.shutdown(socket.SHUT_RDWR)

    return behave


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):  # Clients hang up on slow and oversized replies.
            super().handle()

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with self.server.lock:
            self.server.seen[body] += 1
            request = SimpleNamespace(
                json=json.loads(body or "null"),
                path=self.path,
                headers=self.headers,
                socket=self.connection,
                close=lambda: (self.rfile.close(), self.connection.close()),
                port=self.client_address[1],
                attempt=self.server.seen[body],
                time=time.monotonic(),
            )
            self.server.requests.append(request)
        reply = self.server.behave(request)
        if reply is None:
            self.close_connection = True
        else:
            self.wfile.write(reply if isinstance(reply, bytes) else http(200, reply))

    do_GET = do_CONNECT = do_POST


class Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def serving(behave=honest, tls=None):
    """`behave(request)` gives JSON values or raw bytes to send, or None to end the connection."""
    with Server(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.behave, server.lock = behave, threading.Lock()
        server.requests, server.seen = [], Counter()
        server.address = f"127.0.0.1:{server.server_port}"
        server.url = f"{'https' if tls else 'http'}://{server.address}/predict"
        thread = threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True)
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
