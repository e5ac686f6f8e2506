"""Watches the commands that a configuration runs, and keeps a digest of each answer."""

from __future__ import annotations

import os
import platform
import socket
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from .callers import Callers
from .difference import write_variable
from .record import Recorder
from .text import Keys, Place, digest, escape
from .variables import Variables

Popen: Any = subprocess.Popen
# Functions that describe the machine, each with a command that gives the same answer.
FACTS = (
    (platform, "machine", "uname -m"),
    (platform, "release", "uname -r"),
    (platform, "node", "uname -n"),
    (socket, "gethostname", "uname -n"),
    (os, "getuid", "id -u"),
    (os, "geteuid", "id -u"),
    (os, "cpu_count", "getconf _NPROCESSORS_ONLN"),
)


def as_bytes(data: Any) -> bytes:
    return os.fsencode(data) if isinstance(data, str) else bytes(data or b"")


@dataclass
class Command:
    argv: list[str]
    folder: str
    environment: dict[str, str]
    merges: bool = False  # its errors go where its output goes
    given: bytes = b""
    streams: dict[str, bytes] = field(default_factory=dict)  # those that Python has read
    process: Any = None
    status: int | None = None

    def answer(self, place: Place, variables: Variables) -> Keys:
        argv = [place.text(word) for word in self.argv]
        keys: Keys = {"command": argv, "in": place.path(self.folder)}
        if self.given:
            keys["input"] = escape(os.fsdecode(self.given))
        ours = variables.at_start
        same = {name for name, text in self.environment.items() if ours.get(name) == text}
        keys["environment"] = {
            escape(name): write_variable(name, ours.get(name), text, place)
            for name, text in sorted(self.environment.items())
            if name not in same
        }
        if set(ours) - set(self.environment):
            extended = {name for name in self.environment if name in ours}
            keys["keep"] = [escape(name) for name in sorted(extended | variables.ever_forwarded)]
        status = self.process.returncode if self.process else self.status
        was = {name: digest(data) for name, data in self.streams.items()}
        if self.merges and was:
            was = {"both": was["stdout"]}
        return {**keys, **was, **({} if status is None else {"status": status})}


class Tap:
    """A pipe from a command, which keeps what is read from it."""

    def __init__(self, pipe: Any, command: Command, name: str) -> None:
        self.pipe, self.streams, self.stream = pipe, command.streams, name

    def keep(self, data: Any) -> Any:
        self.streams[self.stream] = self.streams.get(self.stream, b"") + as_bytes(data)
        return data

    def __getattr__(self, name: str) -> Any:
        member = getattr(self.pipe, name)
        if name in ("read", "read1", "readline"):
            return lambda *size: self.keep(member(*size))
        if name in ("fileno", "buffer", "readinto"):
            # Such reads cannot be seen. Record an empty answer, so that any output is a change.
            self.keep(b"")
        return member

    def __next__(self) -> Any:
        return self.keep(next(self.pipe))

    def __iter__(self) -> Iterator[Any]:
        return self

    def readlines(self) -> list[Any]:
        self.keep(b"")
        return list(self)

    def __enter__(self) -> Tap:
        return self

    def __exit__(self, *error: Any) -> None:
        self.pipe.close()


class Feed:
    """A pipe to a command, which keeps what is written to it."""

    def __init__(self, pipe: Any, command: Command) -> None:
        self.pipe, self.command = pipe, command

    def write(self, data: Any) -> Any:
        self.command.given += as_bytes(data)
        return self.pipe.write(data)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.pipe, name)


class Commands:
    def __init__(self, callers: Callers, recorder: Recorder, variables: Variables) -> None:
        self.callers, self.recorder, self.variables = callers, recorder, variables
        self.all: list[Command] = []

    def begin(self, argv: list[Any], folder: Any = None, environment: Any = None) -> Command:
        with self.callers.set(False):
            pairs = (os.environ if environment is None else environment).items()
            given = {os.fsdecode(name): os.fsdecode(text) for name, text in pairs}
        words = [os.fsdecode(word) for word in argv]
        command = Command(words, os.path.abspath(os.fsdecode(folder or ".")), given)
        self.all.append(command)
        self.recorder.record.answers.append(lambda place: command.answer(place, self.variables))
        return command

    def begin_process(self, args: Any, named: Keys) -> Command:
        argv = [args] if isinstance(args, (str, bytes, os.PathLike)) else list(args)
        if named.get("shell"):
            argv = [named.get("executable") or "/bin/sh", "-c", *argv]
        elif named.get("executable"):
            argv[0] = named["executable"]
        command = self.begin(argv, named.get("cwd"), named.get("env"))
        command.merges = named.get("stderr") == subprocess.STDOUT
        usual = (None, subprocess.PIPE, subprocess.STDOUT, subprocess.DEVNULL)
        ends = [named.get(name) for name in ("stdin", "stdout", "stderr")]
        if any(end not in usual and getattr(end, "name", "") != os.devnull for end in ends):
            self.recorder.give_up(f"connects {command.argv[0]} to a file or a pipe")
        return command

    def follow_processes(self) -> None:
        commands = self

        class Watched(Popen):  # type: ignore[misc]
            command: Command | None = None

            def __init__(self, args: Any, *rest: Any, **named: Any) -> None:
                if not commands.callers.evaluating:
                    super().__init__(args, *rest, **named)
                    return
                positional = zip(("bufsize", "executable", "stdin", "stdout", "stderr"), rest)
                command = self.command = commands.begin_process(args, {**dict(positional), **named})
                # As a shell reports a program that cannot be started.
                command.status = 127
                with commands.callers.set(False):
                    super().__init__(args, *rest, **named)
                command.process = self
                self.stdin: Any = self.stdin and Feed(self.stdin, command)
                for name in ("stdout", "stderr"):
                    if getattr(self, name):
                        setattr(self, name, Tap(getattr(self, name), command, name))

            def communicate(self, input: Any = None, timeout: Any = None) -> Any:
                written = self.command.given if self.command else b""
                outputs = super().communicate(input, timeout)
                if self.command:
                    self.command.given = written + as_bytes(input)
                    for name, data in zip(("stdout", "stderr"), outputs):
                        if data is not None:
                            self.command.streams[name] = as_bytes(data)
                return outputs

        vars(subprocess)["Popen"] = Watched

    def follow_system(self) -> None:
        system = os.system

        def watched(line: Any) -> int:
            command = self.begin(["/bin/sh", "-c", line])
            status = system(line)
            command.status = os.waitstatus_to_exitcode(status)
            return status

        vars(os)["system"] = watched

    def note_fact(self, argv: list[str], answer: bytes) -> None:
        keys = {"command": argv, "stdout": digest(answer)}
        self.recorder.record.answers.append(lambda place: keys)

    def follow_fact(self, owner: Any, name: str, line: str) -> None:
        ask = getattr(owner, name)

        def watched() -> Any:
            answer = ask()
            if self.callers.asker():
                self.note_fact(line.split(), os.fsencode(f"{answer}\n"))
            return answer

        setattr(owner, name, watched)

    def note_processors(self) -> None:
        """/proc/cpuinfo, without the lines that change from one moment to the next."""
        argv = ["grep", "-iv", "-e", "mhz", "-e", "bogomips", "/proc/cpuinfo"]
        self.note_fact(argv, subprocess.run(argv, stdout=subprocess.PIPE, check=False).stdout)

    def follow(self) -> None:
        self.follow_processes()
        self.follow_system()
        for owner, name, line in FACTS:
            self.follow_fact(owner, name, line)
