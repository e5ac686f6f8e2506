"""Watches the files that a configuration loads, and what it asks of the file system."""

from __future__ import annotations

import errno
import importlib
import os
import pathlib
import shutil
import stat
import sys
import time
from typing import Any

from .callers import Callers, is_installed, is_standard
from .difference import write_variable
from .explore import Inexpressible
from .record import Recorder
from .settings import BUILTIN_TOOLS
from .text import Keys, Place, digest
from .unknowns import is_unknown

# Their files describe the machine, and are no part of a suite.
MACHINE_FOLDERS = ("/proc/", "/sys/", "/etc/", "/usr/", "/opt/", "/run/", "/var/lib/")
# Packages with native code that asks nothing of the machine on a configuration's behalf.
PLAIN_PACKAGES = ("yaml", "_yaml", "psutil")
# As MAX_CONFIG_BYTES in driver/base/bounds.h.
LARGEST_FILE = 16 << 20
READ_LINK = os.readlink


def digest_of_file(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return digest(file.read())
    except OSError as error:
        return "absent" if error.errno in (errno.ENOENT, errno.ENOTDIR) else "unreadable"


def kind_of(path: str) -> str:
    try:
        mode = os.stat(path).st_mode
    except (OSError, ValueError):
        return "absent"
    return "folder" if stat.S_ISDIR(mode) else "program" if mode & 0o111 else "file"


def digest_of_link(path: str) -> str:
    try:
        return digest(os.fsencode(READ_LINK(path)))
    except (OSError, ValueError):
        return "none"


def digest_of_folder(path: str) -> str:
    """Leaves out what gpulit itself puts into folders."""
    try:
        names = os.listdir(os.fsencode(path))
    except OSError:
        return "absent"
    ours = (b"Output", b"__pycache__", b"lit.yml", b".local.yml", b".imported.yml", b".lock")
    return digest(b"/".join(sorted(n for n in names if n[:1] != b"." and not n.endswith(ours))))


def as_path(value: Any) -> str | None:
    is_path = isinstance(value, (str, bytes, os.PathLike)) and os.fspath(value)
    return os.path.abspath(os.fsdecode(value)) if is_path else None


class Looks:
    def __init__(self, callers: Callers, recorder: Recorder, path_at_start: str) -> None:
        self.callers, self.recorder, self.path_at_start = callers, recorder, path_at_start
        # The clock that dates files lags by a tick.
        self.started = time.time() - 0.02
        self.written: set[str] = set()
        self.modules_at_start = set(sys.modules)
        self.modules: set[str] = set()  # the files of the suite's own

    def note_configuration(self, path: str) -> None:
        with self.callers.set(False):
            self.recorder.record.files[os.path.abspath(path)] = digest_of_file(path)

    def note_modules(self) -> None:
        """The suite's own modules are configuration too."""
        for name, module in list(sys.modules.items()):
            path = (
                None
                if name in self.modules_at_start
                else getattr(module, "__dict__", {}).get("__file__")
            )
            if not isinstance(path, str) or is_standard(path):
                continue
            if path.endswith(".so") and name.partition(".")[0] not in PLAIN_PACKAGES:
                self.recorder.give_up(f"uses the native module {name}")
            elif not is_installed(path):
                self.note_configuration(path)
                self.modules.add(os.path.abspath(path))

    def note_missing_module(self, name: str, folders: Any) -> None:
        for folder in filter(None, map(as_path, folders)):
            if not is_standard(folder + "/"):
                for path in (f"{folder}/{name}", f"{folder}/{name}.py"):
                    self.note("path", path, kind_of(path))

    def note(self, question: str, path: str, was: str) -> None:
        if is_unknown(path):
            raise Inexpressible("it looks at a path that only a run knows")
        self.recorder.record.answers.append(lambda place: {question: place.path(path), "was": was})

    def note_write(self, path: str) -> None:
        self.written.add(path)
        if self.recorder.record.files.pop(path, None):
            self.recorder.give_up(f"both reads and writes {path}")

    def note_read(self, path: str) -> None:
        if path in self.written:
            return
        status = os.stat(path) if os.path.exists(path) else None
        if status and (not stat.S_ISREG(status.st_mode) or status.st_size > LARGEST_FILE):
            self.recorder.give_up(f"reads {path}")
        elif not status or status.st_mtime >= self.started or path.startswith(MACHINE_FOLDERS):
            self.note("file", path, digest_of_file(path))
        else:
            self.note_configuration(path)

    def note_listing(self, path: str) -> None:
        self.note("folder", path, digest_of_folder(path))

    def follow_test(self, owner: Any, name: str, question: str = "path") -> None:
        answer = {"path": kind_of, "link": digest_of_link}[question]
        test = getattr(owner, name)

        def watched(*arguments: Any, **named: Any) -> Any:
            path = as_path(arguments[0]) if arguments and self.callers.asker() else None
            if path:
                self.note(question, path, answer(path))
            return test(*arguments, **named)

        setattr(owner, name, watched)

    def note_tool(self, name: str, folders: str, found: str | None) -> None:
        def answer(place: Place) -> Keys:
            search = write_variable("PATH", self.path_at_start, folders, place)
            was = place.text(os.path.abspath(found)) if found else ""
            return {"tool": place.text(name), "environment": {"PATH": search}, "was": was}

        if name not in BUILTIN_TOOLS:
            self.recorder.record.answers.append(answer)

    def follow_search(self, owner: Any, folders_at: int) -> None:
        """Records a search for a tool as one question, and not one for each folder of PATH."""
        which = owner.which

        def watched(name: Any, *rest: Any, **named: Any) -> Any:
            asked = self.callers.asker()
            with self.callers.set(False):
                found = which(name, *rest, **named)
                given = [*rest[folders_at:], named.get("path"), named.get("paths")]
                folders = next(filter(None, given), os.environ.get("PATH", ""))
            if asked:
                self.note_tool(
                    os.fsdecode(name), os.fsdecode(folders), found and os.fsdecode(found)
                )
            return found

        owner.which = watched

    def follow(self, has_lit: bool) -> None:
        for name in ("exists", "lexists", "isfile", "isdir"):
            self.follow_test(os.path, name)
        for name in ("exists", "is_file", "is_dir"):
            self.follow_test(pathlib.Path, name)
        self.follow_test(os, "access")
        # realpath and Path.resolve go through readlink.
        for owner, name in ((os, "readlink"), (os.path, "islink"), (pathlib.Path, "is_symlink")):
            self.follow_test(owner, name, "link")
        self.follow_search(shutil, 1)
        if has_lit:
            self.follow_search(importlib.import_module("lit.util"), 0)
