"""A client for each interface, which all take the same requests."""

import json
import re
import socket
import ssl
from contextlib import suppress

import websocket
from servers import Server

HOST = "127.0.0.1"
STYLE = re.compile(rb"\x1b\[[0-9;]*m")


class Json:
    """Bots' lines. The others differ in how they connect, or in how they spell."""

    lacks = {"color", "plain", "charset"}

    def __init__(self, server: Server) -> None:
        self.pending = b""
        self.socket = self.connect(server)
        self.send("ping")
        self.reply()

    def connect(self, server: Server) -> socket.socket:
        return socket.create_connection((HOST, server.json_port))

    def spell(self, op: str, fields: dict[str, object]) -> bytes:
        return json.dumps({"op": op, **fields}).encode()

    def send(self, op: str, **fields: object) -> None:
        self.socket.sendall(self.spell(op, fields) + b"\r\n")

    def receive(self) -> bytes:
        chunks = [self.pending]
        while b"\n" not in chunks[-1]:
            chunks.append(self.socket.recv(1 << 20))
            assert chunks[-1], "the server closed the connection"
        line, _, self.pending = b"".join(chunks).partition(b"\n")
        return line

    def reply(self) -> str:
        while (line := self.receive()).startswith(b'{"ev"'):
            pass
        return line.decode()

    def ask(self, op: str, **fields: object) -> str:
        self.send(op, **fields)
        return self.reply()

    def close(self) -> None:
        self.socket.close()


class Tls(Json):
    def connect(self, server: Server) -> socket.socket:
        context = ssl.create_default_context(cafile=server.certificate)
        plain = socket.create_connection((HOST, server.others["tls"]))
        return context.wrap_socket(plain, server_hostname="localhost")


class WebSocket(Json):
    def connect(self, server: Server) -> socket.socket:
        self.messages = websocket.create_connection(
            f"wss://localhost:{server.others['web']}/",
            sslopt={"ca_certs": server.certificate},
            skip_utf8_validation=True,
            http_no_proxy=["localhost"],
        )
        connection: socket.socket = self.messages.sock
        return connection

    def send(self, op: str, **fields: object) -> None:
        self.messages.send(self.spell(op, fields))

    def receive(self) -> bytes:
        message: bytes = self.messages.recv_data()[1]
        return message


class Text(Json):
    """A person's screen, in colour."""

    lacks = {"narrate", "ticket", "resume"}

    def connect(self, server: Server) -> socket.socket:
        self.socket = socket.create_connection((HOST, server.port))
        self.socket.sendall(b"\r\n")
        while self.reply().count("lobby> ") == 1 and not self.drain():
            pass
        return self.socket

    def drain(self) -> bytes:
        with suppress(BlockingIOError):
            return self.socket.recv(1 << 24, socket.MSG_DONTWAIT)
        return b""

    def spell(self, op: str, fields: dict[str, object]) -> bytes:
        words = [] if op == "move" else ["play" if op == "new" else op]
        words += [{"True": "on", "False": "off"}.get(str(x), str(x)) for x in fields.values()]
        return " ".join(words).encode()

    def send(self, op: str, **fields: object) -> None:
        self.drain()  # pushes, each with a prompt of its own
        super().send(op, **fields)

    def reply(self) -> str:
        chunks = [b""]
        while not STYLE.sub(b"", b"".join(chunks[-2:])[-32:]).endswith(b"> "):
            chunks.append(self.socket.recv(1 << 20))
            if not chunks[-1]:
                break
        return STYLE.sub(b"", b"".join(chunks)).decode(errors="replace")


INTERFACES = {"text": Text, "JSON": Json, "TLS": Tls, "WebSocket": WebSocket}
