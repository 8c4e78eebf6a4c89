"""A client for oraksil's JSON port, on the standard library."""

import json
import socket
import time
from collections import deque
from typing import Any

Message = dict[str, Any]

TIMEOUT_SECONDS = 15
ATTEMPTS = 6


class Refused(Exception):
    def __init__(self, error: Message) -> None:
        super().__init__(f"{error['code']}: {error['message']}")
        self.code: str = error["code"]


class Reconnected(Exception):
    """The connection was lost and made again. `Client.resumed` holds where each match stands."""


class Client:
    def __init__(self, host: str, port: int, name: str = "", secret: str = "") -> None:
        """`secret` is a token or a password. A guest has none, and loses its matches on a break."""
        self.address = (host, port)
        self.login = {"op": "login", "name": name, "password": secret} if name else None
        self.pushes: deque[Message] = deque(maxlen=1000)
        self.resumed: list[Message] = []
        self._connect()

    def _connect(self) -> None:
        for attempt in range(ATTEMPTS):
            try:
                self.socket = socket.create_connection(self.address, TIMEOUT_SECONDS)
                self.lines: deque[bytes] = deque()
                self.partial = b""
                self.hello = self._read()
                self.resumed = self._ask(self.login)["matches"] if self.login else []
                return
            except OSError:
                if attempt == ATTEMPTS - 1:
                    raise
                time.sleep(0.25 * 2**attempt)

    def _recover(self) -> Reconnected:
        self.socket.close()
        self.pushes.clear()
        self._connect()
        return Reconnected()

    def _read(self) -> Message:
        while not self.lines:
            data = self.socket.recv(1 << 16)
            if not data:
                raise ConnectionError("the server closed the connection")
            *whole, self.partial = (self.partial + data).split(b"\n")
            self.lines.extend(whole)
        message: Message = json.loads(self.lines.popleft())
        if message.get("ev") == "replaced":  # logging in again would only take turns with the other
            raise Refused({"code": "replaced", "message": "the account logged in elsewhere"})
        if message.get("ev") == "full":
            raise ConnectionError("the server is full")
        return message

    def _exchange(self, requests: list[Message]) -> list[Message]:
        self.socket.sendall("".join(json.dumps(request) + "\n" for request in requests).encode())
        replies: list[Message] = []
        while len(replies) < len(requests):
            message = self._read()
            (replies if "ok" in message else self.pushes).append(message)
        return replies

    def _ask(self, request: Message) -> Message:
        while not (reply := self._exchange([request])[0])["ok"]:
            if "retry_after_ms" not in reply["error"]:
                raise Refused(reply["error"])
            time.sleep(reply["error"]["retry_after_ms"] / 1000)
        return reply

    def ask(self, op: str, **fields: object) -> Message:
        """Returns an accepted reply, waiting out rate limits."""
        try:
            return self._ask({"op": op, **fields})
        except OSError as error:
            raise self._recover() from error

    def ask_all(self, requests: list[Message]) -> list[Message]:
        """Sends up to a few hundred requests at once, and returns every reply, refusals too."""
        try:
            return self._exchange(requests)
        except OSError as error:
            raise self._recover() from error

    def next_push(self) -> Message:
        """Waits as long as it takes, but pings through silence to notice a dead connection."""
        while not self.pushes:
            try:
                self.pushes.append(self._read())
            except TimeoutError:
                self.ask("ping")
            except OSError as error:
                raise self._recover() from error
        return self.pushes.popleft()
