"""Watches all that a configuration learns from outside while it is evaluated."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .callers import Callers
from .commands import Commands
from .looks import Looks, as_path
from .record import Recorder
from .variables import Variables

# Python's audit events for the ways of asking that a run cannot repeat.
UNREPEATABLE = {
    "ctypes.dlopen": "loads a library",
    "socket.connect": "opens a connection",
    "os.fork": "forks",
    "os.posix_spawn": "spawns a program",
    "fcntl.ioctl": "asks a device",
}
CHANGES = ("os.remove", "os.rename", "os.rmdir", "os.symlink", "os.link", "os.chmod")
EVENTS = {"open", "os.listdir", "os.scandir", "os.mkdir"}


class Watch(Recorder):
    def __init__(self, has_lit: bool) -> None:
        super().__init__()
        self.callers = Callers()
        self.variables = Variables(self.callers, self)
        self.looks = Looks(self.callers, self, os.environ.get("PATH", ""))
        self.commands = Commands(self.callers, self, self.variables)
        self.changed_files = False
        self.variables.follow_environment()
        self.looks.follow(has_lit)
        self.commands.follow()
        sys.addaudithook(self.hear)
        sys.meta_path.append(self)

    def find_spec(self, name: str, folders: Any = None, target: Any = None) -> None:
        """Python asks this last, so the module is missing. It may be installed later."""
        if not self.callers.is_importing_for_suite():
            return
        with self.callers.set(False):
            self.variables.depend_on("PYTHONPATH")
            self.looks.note_missing_module(name.rpartition(".")[2], folders or sys.path)

    @contextmanager
    def evaluating(self, path: str) -> Iterator[None]:
        self.looks.note_configuration(path)
        try:
            with self.callers.set(True):
                yield
        finally:
            self.looks.note_modules()
            self.note_python_path()
            # Repeated without Python, such a command may lack the file, or undo Python's change.
            if self.changed_files and self.commands.all:
                self.give_up("both changes files and runs commands")

    def note_python_path(self) -> None:
        """Another PYTHONPATH may lead to other modules than those that were recorded."""
        entries = filter(None, self.variables.at_start.get("PYTHONPATH", "").split(":"))
        starts = tuple(os.path.abspath(entry) + "/" for entry in entries)
        if any(path.startswith(starts) for path in self.looks.modules):
            self.variables.depend_on("PYTHONPATH")

    def hear_of_path(self, event: str, path: str, arguments: tuple[Any, ...]) -> None:
        if event == "os.mkdir":
            self.changed_files |= bool(self.commands.all) and not os.path.isdir(path)
        elif event != "open":
            self.looks.note_listing(path)
        elif arguments[2] & (os.O_WRONLY | os.O_RDWR):
            self.changed_files = True
            self.looks.note_write(path)
        elif path == "/proc/cpuinfo":
            self.commands.note_processors()
        elif path not in self.record.files and not os.path.isdir(path):
            self.looks.note_read(path)

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self.callers.evaluating:
            return
        # Importing ctypes opens the program itself, whose name is None.
        if event in UNREPEATABLE and arguments[:1] != (None,):
            self.give_up(UNREPEATABLE[event])
        elif event in CHANGES or event.startswith("tempfile."):
            self.changed_files = True
        elif event in EVENTS and self.callers.asker():
            path = as_path("." if arguments[0] is None else arguments[0])
            if path and path != os.devnull:
                with self.callers.set(False):
                    self.hear_of_path(event, path, arguments)
