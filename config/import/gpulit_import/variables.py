"""Watches what a configuration reads of the environment and of the parameters."""

from __future__ import annotations

import os
from typing import Any

from .callers import Callers
from .forwarding import Reading, reading_at
from .record import Recorder
from .text import Keys, digest, escape

LOOK_UPS = ("get", "__getitem__", "__contains__", "pop", "setdefault", "__delitem__")


def telling(method: str, tell: Any) -> Any:
    """Wraps a dict's method to call `tell` with its key first, or with `*` if it has none."""

    def call(mapping: Any, *arguments: Any) -> Any:
        tell(arguments[0] if arguments else "*")
        return getattr(dict, method)(mapping, *arguments)

    return call


def watched_dict(contents: Keys, tell: Any, **methods: Any) -> Any:
    """A dict that tells of each name that is looked up in it."""
    methods.update({name: telling(name, tell) for name in LOOK_UPS})
    return type("Watched", (dict,), methods)(contents)


def reading_for(frame: Any) -> Reading:
    """How the statement reads a variable. For lit's helpers, that is the calling statement."""
    if frame.f_code.co_name == "with_environment":
        frame = frame.f_back
    if frame.f_code.co_name == "with_system_environment":
        return Reading(forwards=True, drops_empty=True)
    return reading_at(frame)


class Variables:
    def __init__(self, callers: Callers, recorder: Recorder) -> None:
        self.callers, self.recorder = callers, recorder
        self.at_start = dict(os.environ)
        self.copying: Any = None  # the line that is going through the whole environment
        self.ever_forwarded: set[str] = set()
        self.ever_fixed: set[str] = set()  # given a value of their own, or removed
        self.passed_by_lit: set[str] = set()
        self.begin_file()

    def begin_file(self) -> None:
        self.read: set[str] = set()
        self.forwarded: set[str] = set()  # handed on where they are set, and not looked at
        self.families: set[str] = set()  # the same, as patterns
        # What statements other than forwards do with `config.environment`.
        self.looked_up: set[str] = set()
        self.assigned: set[str] = set()

    def depend_on(self, name: str) -> None:
        value = self.at_start.get(name)
        was = "unset" if value is None else digest(os.fsencode(value))
        self.recorder.record.answers.append(lambda place: {"variable": escape(name), "was": was})

    def note_read(self, name: str) -> None:
        frame = self.callers.asker()
        if not frame:
            return
        with self.callers.set(False):
            reading = reading_for(frame)
        is_copy = self.copying == (frame.f_code, frame.f_lineno) or reading.prefixes
        self.read.add(name)
        if reading.drops_empty:
            was = "empty" if self.at_start.get(name) == "" else "other"
            self.recorder.record.answers.append(lambda place: {"empty": escape(name), "was": was})
        if reading.forwards:
            self.forwarded.add(name)
            self.ever_forwarded.add(name)
        # PATH differs from shell to shell. What counts is the tools that are found on it.
        elif not is_copy and name != "PATH":
            self.depend_on(name)

    def note_listing(self) -> None:
        frame = self.callers.asker()
        if not frame:
            return
        self.copying = (frame.f_code, frame.f_lineno)
        with self.callers.set(False):
            reading = reading_at(frame)
        self.families.update(f"{prefix}*" for prefix in reading.prefixes)
        if reading.loops and not reading.prefixes:
            self.recorder.give_up("goes through the whole environment")

    def follow_environment(self) -> None:
        kind: Any = type(os.environ)
        read, listed = kind.__getitem__, kind.__iter__

        def watched_read(mapping: Any, name: Any) -> Any:
            self.note_read(os.fsdecode(name))
            return read(mapping, name)

        def watched_listing(mapping: Any) -> Any:
            self.note_listing()
            return listed(mapping)

        def watched_copy(mapping: Any) -> Any:
            contents = dict(mapping)
            self.copying = None
            return watched_dict(contents, self.note_read)

        kind.__getitem__, kind.__iter__, kind.copy = watched_read, watched_listing, watched_copy

    def learn_defaults(self, make_config: Any) -> Any:
        """Gives the environment that lit starts every suite with, and notes what it passes on."""
        real, vars(os)["environ"] = os.environ, watched_dict(self.at_start, self.passed_by_lit.add)
        try:
            return make_config().environment
        finally:
            vars(os)["environ"] = real

    def note_use(self, names: set[str], name: str) -> None:
        frame = self.callers.asker()
        with self.callers.set(False):
            if frame and not reading_for(frame).forwards:
                names.add(name)

    def follow_tests_environment(self, config: Any) -> None:
        """Watches `config.environment` too, since some of its values come from `os.environ`."""

        def update(mapping: Any, pairs: Any = (), **named: str) -> None:
            for name, text in dict(pairs, **named).items():
                mapping[name] = text

        if type(config.environment) is dict:
            config.environment = watched_dict(
                config.environment,
                lambda name: self.note_use(self.looked_up, name),
                __setitem__=telling("__setitem__", lambda name: self.note_use(self.assigned, name)),
                update=update,
            )

    def follow_params(self, params: dict[str, str], builtin: Keys) -> Any:
        def tell(name: str) -> None:
            if self.callers.evaluating:
                self.recorder.record.parameters.add(name)

        listings = ("__iter__", "__len__", "keys", "items", "values", "copy")
        return watched_dict({**builtin, **params}, tell, **{m: telling(m, tell) for m in listings})
