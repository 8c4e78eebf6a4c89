"""Usage: websocket_client.py URL [CERTIFICATE]. Plays through the library websockets."""

import asyncio
import json
import ssl
import sys
from typing import Any

import websockets.client


async def play(url: str, context: ssl.SSLContext | None) -> None:
    async with websockets.client.connect(url, ssl=context, max_size=None) as socket:

        async def ask(**request: object) -> Any:
            await socket.send(json.dumps(request, indent=2, ensure_ascii=False))
            return json.loads(await socket.recv())

        assert json.loads(await socket.recv())["ev"] == "hello"
        assert (await ask(op="ping", id="한글"))["id"] == "한글"
        await (await socket.ping(b"anybody?"))
        await socket.send(['{"op":', '"lang",', '"lang":"ko"}'])
        assert json.loads(await socket.recv())["ok"]
        await ask(op="new", game="baseball", options={"digits": 5}, seed="long")
        for _ in range(3000):
            await ask(op="move", move="12345")
        await ask(op="resign")
        replay = await ask(op="replay", with_text=True)  # which comes in fragments
        assert len(replay["moves"]) == 3000 and replay["text"].count("스트라이크") == 3000
        await ask(op="quit")
        await socket.wait_closed()
        assert socket.close_code == 1000
    async with websockets.client.connect(url, ssl=context) as socket:
        await socket.close(4000)
        assert socket.close_code == 4000


trusted = ssl.create_default_context(cafile=sys.argv[2]) if sys.argv[2:] else None
asyncio.run(play(sys.argv[1], trusted))
