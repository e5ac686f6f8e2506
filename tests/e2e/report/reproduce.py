"""Fails tests with awkward names, and gives each report's reproduce commands to the shells."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

NAMES = [
    b"-v",
    b"@file",
    b'it\'s "$HOME" `true` \\n %s !! *',
    b"two\nlines",
    b"ends in newlines\n\n",
    b"tab\tand\rreturn\x1b[2J\x7f'%d\\1",
    b"caf\xe9 \xc2\x9b \xff7",
    "déjà".encode(),
    b"##[error]",
]
VALUE = "-a\tb\n"
suite = Path("-odd \x01")
suite.mkdir()
(suite / "lit.yml").write_text(
    'name: s\nstandalone: true\nparams: [value]\nenvironment: {VALUE: "${value}"}\n'
)
(suite / "note.sh").write_text('printf "%s:%s" "$1" "$VALUE" >> "${0%/*}/ran"; exit 1\n')
paths = [f"./{suite}/{os.fsdecode(name)}" for name in NAMES]
for number, path in enumerate(paths):
    Path(path).write_text(f"RUN: sh %S/note.sh {number}\n")


def run(*options: str) -> str:
    environment = {**os.environ, "GITHUB_ACTIONS": "true"}
    command = [sys.argv[1], "-v", f"-Dvalue={VALUE}", *options, *paths]
    ran = subprocess.run(command, capture_output=True, env=environment, check=False)
    assert ran.returncode == 1, ran
    return ran.stdout.decode()


def commands_in(text: str) -> list[str]:
    return sorted(re.findall("(?m)^Reproduce: (.*)$", text))


commands = commands_in(run("-o=r.json", "--xunit-xml-output=r.xml"))
tests = json.loads(Path("r.json").read_bytes())["tests"]
assert commands == sorted(test["devices"][0]["reproduce"] for test in tests)
assert commands == commands_in("".join(ElementTree.parse("r.xml").getroot().itertext()))
assert all(command.isprintable() for command in commands), commands
assert commands == commands_in(run("--filter-failed"))

for shell in ["sh", "bash"]:
    reached = []
    for command in commands:
        (suite / "ran").unlink()
        pasted = subprocess.run([shell], input=command.encode(), capture_output=True, check=False)
        assert pasted.returncode == 1, pasted
        reached.append((suite / "ran").read_text())
    assert sorted(reached) == [f"{number}:{VALUE}" for number in range(len(NAMES))], reached
