"""Clients that misbehave, on loopback. Each function is one visit, repeated until time is up."""
import asyncio
import contextlib
import itertools
import socket
import struct
from collections.abc import AsyncIterator, Awaitable, Callable

Link = tuple[asyncio.StreamReader, asyncio.StreamWriter]
numbers = itertools.count()


@contextlib.asynccontextmanager
async def visit(port: int) -> AsyncIterator[Link]:
    """Each claims an address of its own, so that no limit by address spares the server."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(b"PROXY TCP6 2001:db8:%x:%x::1 ::1 1 2\r\n" % divmod(next(numbers), 65536))
    try:
        yield reader, writer
    finally:
        writer.transport.abort()


async def drip(port: int) -> None:
    async with visit(port) as (_, writer):
        while True:
            writer.write(b" ")
            await writer.drain()
            await asyncio.sleep(0.2)


async def never_read(port: int) -> None:
    async with visit(port) as (_, writer):
        writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        while True:
            writer.write(b'{"op":"stats"}\n' * 1000)
            await writer.drain()
            await asyncio.sleep(0)


async def endless_line(port: int) -> None:
    async with visit(port) as (_, writer):
        while True:
            writer.write(b"x" * 65536)
            await writer.drain()
            await asyncio.sleep(0.005)


async def pipeline(port: int) -> None:
    async with visit(port) as (reader, writer):
        while True:
            if writer.transport.get_write_buffer_size() < 65536:
                writer.write(b'{"op":"new","game":"rogue"}\n{"op":"resign"}\n' * 500)
            if not await reader.read(1 << 20):
                return


async def reset(port: int) -> None:
    async with visit(port) as (reader, writer):
        abrupt = struct.pack("ii", 1, 0)
        writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, abrupt)
        writer.write(b'{"op":"create","game":"rogue"}\n{"op":"bot"}\n{"op":"start"}\n')
        await reader.readline()


async def flood_logins(port: int) -> None:
    async with visit(port) as (reader, writer):
        writer.write(b'{"op":"login","name":"normal","password":"not this one"}\n' * 5)
        for _ in range(6):
            await reader.readline()
        await asyncio.sleep(0.5)


async def hoard(port: int) -> None:
    async with visit(port) as (reader, writer):
        writer.write(b'{"op":"new","game":"hangman"}\n')
        await asyncio.wait_for(reader.read(), 20)
        await asyncio.sleep(1)


async def repeat(nuisance: Callable[[int], Awaitable[None]], port: int, delay: float) -> None:
    await asyncio.sleep(delay)
    while True:
        with contextlib.suppress(OSError, asyncio.TimeoutError):
            await nuisance(port)
        await asyncio.sleep(0.01)


async def swarm(port: int, descriptors: int, seconds: float) -> None:
    counts = {drip: 200, never_read: 50, endless_line: 4, pipeline: 4, reset: 8, flood_logins: 200}
    counts[hoard] = descriptors
    everyone = asyncio.gather(
        *(
            repeat(nuisance, port, (20 if nuisance is hoard else 2) * number / count)
            for nuisance, count in counts.items()
            for number in range(count)
        )
    )
    with contextlib.suppress(asyncio.TimeoutError):
        await asyncio.wait_for(everyone, seconds)


def run(port: int, descriptors: int, seconds: float) -> None:
    asyncio.run(swarm(port, descriptors, seconds))
