"""Starting the server and its baselines on one core, and the load client on another."""

import json
import mmap
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

PEERS = Path(__file__).resolve().parent / "peers"
BUILD = PEERS.parents[2] / ".build" / "release"
CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, CLIENT_CORE = CORES[0], CORES[-1]

Figures = dict[str, float]


@dataclass
class Server:
    pid: int
    port: int
    json_port: int
    script: str = ""
    certificate: str = ""
    others: dict[str, int] = field(default_factory=dict)  # ports, by the ready line's names

    def resident_bytes(self) -> int:
        pages = Path(f"/proc/{self.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE")


def scratch() -> "tempfile.TemporaryDirectory[str]":
    """Beside the build, since /tmp may be in memory, where a sync costs nothing."""
    return tempfile.TemporaryDirectory(dir=BUILD)


def pinned(core: int, command: list[object]) -> list[str]:
    return ["taskset", "-c", str(core), *map(str, command)]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def started(
    command: list[object], wrapper: tuple[str, ...] = ()
) -> Iterator["subprocess.Popen[str]"]:
    """On the server's core, unless a wrapper decides."""
    words = [*wrapper, *map(str, command)] if wrapper else pinned(SERVER_CORE, command)
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def peer(*command: object) -> Iterator[Server]:
    port = free_port()
    with started([*command, port]) as process:
        for _ in range(500):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.01)
        yield Server(process.pid, port, port)


@contextmanager
def redis(*options: str) -> Iterator[Server]:
    with scratch() as folder, peer(
        "redis-server", "--bind", "127.0.0.1", "--save", "", "--dir", folder, *options, "--port"
    ) as server:
        source = (PEERS / "redis_guess.lua").read_text()
        command = ["redis-cli", "-p", str(server.port), "script", "load", source]
        server.script = subprocess.check_output(command, text=True).strip()
        yield server


@contextmanager
def oraksil(*options: object, wrapper: tuple[str, ...] = ()) -> Iterator[Server]:
    """On a new store, unless the options name one."""
    with scratch() as folder, started(
        [BUILD / "oraksil", "--port", 0, "--store", f"{folder}/bench.db", *options], wrapper
    ) as process:
        assert process.stdout
        entries = dict(entry.split("=") for entry in process.stdout.readline().split()[1:])
        ports = {name: int(address.rsplit(":")[-1]) for name, address in entries.items()}
        chain = dict(zip(options, options[1:])).get("--tls-cert", "")
        yield Server(process.pid, ports["text"], ports["json"], "", str(chain), ports)


@contextmanager
def certificate() -> Iterator[tuple[str, ...]]:
    """The options that give the server one."""
    with scratch() as folder:
        chain, key = f"{folder}/chain.pem", f"{folder}/key.pem"
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
        command = ["openssl", *request.split(), "-out", chain, "-keyout", key]
        subprocess.run(command, check=True, capture_output=True)
        yield "--tls-cert", chain, "--tls-key", key


def run_client(program: str, *arguments: object, transport: str = "") -> Figures:
    command = pinned(CLIENT_CORE, [BUILD / "tests" / program, *arguments])
    figures: Figures = json.loads(
        subprocess.check_output(command, env={"LOAD_TRANSPORT": transport, **os.environ})
    )
    return figures


class HoldMeter:
    """The longest CPU time that the server's loop has taken between two waits."""

    def __init__(self, folder: str) -> None:
        path = Path(folder, "hold")
        path.write_bytes(bytes(8))
        with path.open("r+b") as file:
            self.longest = mmap.mmap(file.fileno(), 8)
        preload = ["env", f"HOLD_FILE={path}", f"LD_PRELOAD={BUILD}/tests/libhold.so"]
        self.wrapper = tuple(pinned(SERVER_CORE, [*preload]))

    def take_us(self) -> float:
        """Since the last call."""
        nanoseconds = int.from_bytes(self.longest[:], sys.byteorder)
        self.longest[:] = bytes(8)
        return nanoseconds / 1000
