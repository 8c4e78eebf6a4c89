"""Clients that misbehave, on loopback. Each function is one visit, repeated until time is up."""

import asyncio
import collections
import contextlib
import functools
import ipaddress
import itertools
import json
import logging
import random
import socket
import ssl
import struct
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass

from crowd import PASSWORD
from servers import Server

numbers = itertools.count(1)
LONG_MATCH: dict[str, object] = {"op": "new", "game": "baseball", "options": {"digits": 5}}
MISS: dict[str, object] = {"op": "move", "move": "12345"}
shared: dict[str, str] = {}  # what one troublemaker has made for the others


def line(request: dict[str, object] | None = None, /, **fields: object) -> bytes:
    return json.dumps({**(request or {}), **fields}).encode() + b"\n"


def address(number: int) -> ipaddress.IPv6Address:
    return ipaddress.IPv6Address("2001:db8::1") + (number << 64)


def proxy_header(number: int) -> bytes:
    """Of version 2, for a client that came over TLS from the address of that number."""
    body = address(number).packed + bytes(20) + b"\x20\x00\x05\x01" + bytes(4)
    return b"\r\n\r\n\0\r\nQUIT\n\x21\x21" + struct.pack("!H", len(body)) + body


@dataclass
class Link:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    async def run(self, requests: bytes) -> bytes:
        """Sends them all, and returns the end of the replies."""
        self.writer.write(requests + line(id="end", op="ping"))
        tail = b""
        while b'"id":"end"' not in tail:
            if not (more := await self.reader.read(1 << 20)):
                raise ConnectionError
            tail = tail[-2048:] + more[-4096:]
        return tail

    async def field(self, name: str, **request: object) -> str:
        replies = (await self.run(line(request))).split(f'"{name}":"'.encode())
        if len(replies) < 2:
            raise ConnectionError
        return replies[-1].split(b'"')[0].decode()

    def set_option(self, name: int, value: int | bytes) -> None:
        self.writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, name, value)

    async def flood(self, data: bytes, pause: float = 0) -> None:
        while True:
            self.writer.write(data)
            await self.writer.drain()
            await asyncio.sleep(pause)


@contextlib.asynccontextmanager
async def visit(server: Server, number: int = 0, web: bool = False) -> AsyncIterator[Link]:
    """Without a number, from an address that has never been seen. It ends with a reset."""
    port = server.others["web"] if web else server.json_port
    link = Link(*await asyncio.open_connection("127.0.0.1", port, limit=1 << 20))
    try:
        link.set_option(socket.SO_LINGER, struct.pack("ii", 1, 0))
        link.writer.write(proxy_header(number or (1 << 16) + next(numbers)))
        if web:
            await link.writer.start_tls(trusting(server.certificate), server_hostname="localhost")
        yield link
    finally:
        link.writer.transport.abort()


@functools.cache
def trusting(certificate: str) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=certificate)


async def drip(server: Server) -> None:
    async with visit(server) as link:
        await link.flood(b" ", 0.2)


async def never_read(server: Server) -> None:
    async with visit(server) as link:
        link.set_option(socket.SO_RCVBUF, 4096)
        await link.flood(line(op="stats") * 1000)


async def endless_line(server: Server) -> None:
    async with visit(server) as link:
        await link.flood(b"x" * 65536, 0.005)


async def pipeline(server: Server) -> None:
    async with visit(server) as link:
        if random.random() < 0.5:
            await link.run(line(op="register", name=f"busy{next(numbers)}", password=PASSWORD))
        for _ in range(100):
            await link.run((line(op="new", game="rogue") + line(op="resign")) * 500)


async def flood_logins(server: Server) -> None:
    async with visit(server) as link:
        await link.run(line(op="login", name="normal", password="not this one") * 5)
        await asyncio.sleep(0.5)


async def use_up_descriptors(server: Server) -> None:
    async with visit(server) as link:
        await link.run(line(op="new", game="hangman"))
        await asyncio.sleep(5)
    await asyncio.sleep(55)


async def fill_matches(link: Link) -> None:
    for _ in range(256):
        if b"memory_limit" in await link.run(line(LONG_MATCH) + line(MISS) * 4999):
            return


async def hoard_matches(server: Server) -> None:
    async with visit(server) as link:
        await link.run(line(op="ticket"))
        await fill_matches(link)


async def leave_tickets(server: Server) -> None:
    async with visit(server, random.choice((0, 1))) as link:
        await link.run(line(op="ticket") + line(op="new", game="baseball") * 10)


async def abandon_review(server: Server) -> None:
    async with visit(server) as link:
        guesses = ("".join(random.sample("123456789", 5)) for _ in range(3))
        moves = b"".join(line(op="move", move=guess) * 100 for guess in guesses)
        await link.run(line(LONG_MATCH) + moves + line(op="resign"))
        link.writer.write(line(op="review") * 20)
        await asyncio.sleep(0.05)


async def abandon_bots(server: Server) -> None:
    async with visit(server) as link:
        create = line(op="create", game="rogue", mode="race", options={"endless": True})
        bots = line(op="bot", strength="hard") * 7
        await link.run(line(op="ticket") + create + bots + line(op="start") + line(op="resign"))
        await asyncio.sleep(random.choice((0, 0, 0, 1)))


async def abandon_resumes(server: Server) -> None:
    if "ticket" not in shared:
        async with visit(server) as link:
            await link.run(line(op="register", name=f"large{next(numbers)}", password=PASSWORD))
            await link.run(line(LONG_MATCH) + line(MISS) * 4999)
            shared["match"] = await link.field("match", op="resign")
            await fill_matches(link)
            shared["ticket"] = await link.field("ticket", op="ticket")
            await link.run(line(op="logout"))
    async with contextlib.AsyncExitStack() as stack:
        for _ in range(12):
            link = await stack.enter_async_context(visit(server))
            link.writer.write(line(op="resume", ticket=shared["ticket"]))
        await asyncio.sleep(random.random())


async def ask_for_much(server: Server) -> None:
    """All from one address."""
    async with visit(server, 2) as link:
        await link.run(line(op="narrate", on=True) + line(LONG_MATCH) + line(MISS) * 4999)
        replay = line(op="replay", match=shared.get("match", ""), with_text=True)
        await link.run((line(op="look") + line(op="hint") + replay) * 5)


async def export(server: Server) -> None:
    async with visit(server) as link:
        await link.run(line(op="register", name=f"whole{next(numbers)}", password=PASSWORD))
        await link.run((line(LONG_MATCH) + line(MISS) * 4999 + line(op="resign")) * 30)
        await link.run(line(op="export", with_text=True) * 3 + line(op="delete", password=PASSWORD))


async def guess_codes(server: Server) -> None:
    async with visit(server) as link:
        codes = ("".join(random.choices("BCDFGH2345", k=8)) for _ in range(100))
        await link.run(b"".join(line(op="watch", room=code) for code in codes))


async def flood_http(server: Server) -> None:
    async with visit(server, web=True) as link:
        await link.flood(b"GET /words/ko.json HTTP/1.1\r\nContent-Length: 5\r\n\r\nhello" * 500)


async def flood_pings(server: Server) -> None:
    async with visit(server, web=True) as link:
        link.writer.write(
            b"GET / HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
            b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: b3Jha3NpbCB0ZXN0IGtleQ==\r\n\r\n"
        )
        await link.flood((b"\x89\xfd" + bytes(4 + 125)) * 500)


async def shake_hands(server: Server) -> None:
    async with visit(server, web=True):
        pass


Nuisance = Callable[[Server], Awaitable[None]]

AT_ONCE: dict[Nuisance, int] = {
    drip: 200,
    never_read: 50,
    endless_line: 4,
    pipeline: 4,
    flood_logins: 200,
    hoard_matches: 12,
    leave_tickets: 20,
    abandon_review: 20,
    abandon_bots: 20,
    abandon_resumes: 1,
    ask_for_much: 190,
    export: 2,
    guess_codes: 4,
    flood_http: 10,
    flood_pings: 10,
    shake_hands: 10,
}
visits: collections.Counter[str] = collections.Counter()


async def repeat(nuisance: Nuisance, server: Server, delay: float) -> None:
    await asyncio.sleep(delay)
    while True:
        visits[nuisance.__name__] += 1
        try:
            await nuisance(server)
            await asyncio.sleep(0.01)
        except OSError:
            await asyncio.sleep(55 if nuisance is use_up_descriptors else 0.2)


async def swarm(server: Server, counts: dict[Nuisance, int]) -> None:
    await asyncio.gather(
        *(
            repeat(nuisance, server, 2 * number / count)
            for nuisance, count in counts.items()
            for number in range(count)
        )
    )


def run(server: Server, descriptors: int, seconds: float) -> None:
    counts: dict[Nuisance, int] = {**AT_ONCE, use_up_descriptors: descriptors}
    logging.getLogger("asyncio").setLevel(logging.CRITICAL)  # it complains of each broken socket
    with contextlib.suppress(asyncio.TimeoutError):
        asyncio.run(asyncio.wait_for(swarm(server, counts), seconds))
    print("visits:", ", ".join(f"{name} {count:,}" for name, count in visits.items()))
