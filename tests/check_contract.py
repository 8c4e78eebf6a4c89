"""Usage: check_contract.py BINARY TRAFFIC

Validates the suites' traffic against `oraksil schema`, and runs the protocol page's examples.
"""

import json
import re
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from jsonschema.validators import validator_for

PAGE = (Path(__file__).resolve().parent.parent / "protocol/README.md").read_text()
# The schema is worth nothing unless it refuses these.
WRONG = [{"op": "move"}, {"op": "ping", "x": 1}, {"ok": True, "view": {}}, {"ev": "said"}, {}]


def shape(value: Any) -> Any:
    """Lines of one shape are validated once: all of them would take minutes."""
    if isinstance(value, dict):
        tags = ("ev", "op", "status", "mode", "action", "outcome")
        return tuple((key, item if key in tags else shape(item)) for key, item in value.items())
    return frozenset(map(shape, value)) if isinstance(value, list) else type(value)


def check_traffic(validator: Any, path: str) -> list[str]:
    with open(path, encoding="utf-8") as lines:
        distinct = {shape(message): message for message in map(json.loads, lines)}
    faults = [f"the schema accepts {line}" for line in WRONG if validator.is_valid(line)]
    faults += [f"not valid: {m}"[:600] for m in distinct.values() if not validator.is_valid(m)]
    print(f"{len(distinct)} shapes of traffic checked against the schema")
    return faults if distinct else ["there was no traffic"]


def check_examples(validator: Any, port: int) -> list[str]:
    faults = []
    for program in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        command = [sys.executable, "-c", program.replace("4001", str(port))]
        if not subprocess.check_output(command, timeout=60).startswith(b"won in"):
            faults.append("the first bot did not win")
    with socket.create_connection(("127.0.0.1", port), 60) as wire, wire.makefile("rb") as lines:
        for direction, text in re.findall(r"^([<>]) (\{.*)$", PAGE, re.MULTILINE):
            if direction == ">":
                wire.sendall(text.encode() + b"\n")
                continue
            line = lines.readline().decode().strip()
            pattern = ".*".join(map(re.escape, text.split("…")))
            if not re.fullmatch(pattern, line) or not validator.is_valid(json.loads(line)):
                faults.append(f"the page says {text}, and the server {line}")
    return faults


def json_port(ready: bytes) -> int:
    return int(re.findall(rb" json=\S+:(\d+)", ready)[0])


def main(binary: str, traffic: str) -> int:
    schema = json.loads(subprocess.check_output([binary, "schema"]))
    validator = validator_for(schema)(schema)
    validator.check_schema(schema)
    faults = check_traffic(validator, traffic)
    with tempfile.TemporaryDirectory() as folder:
        command = [binary, "--port", "0", "--store", f"{folder}/store.db"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                assert server.stdout
                faults += check_examples(validator, json_port(server.stdout.readline()))
            finally:
                server.terminate()
    print("\n".join(faults[:20]) or "The schema and the protocol page hold.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
