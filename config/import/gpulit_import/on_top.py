"""Converts a folder's Python file for a suite whose root is a lit.yml, and not Python.

The file runs against stand-ins, so what it asks about devices, features and parameters becomes
`when` rules.
"""

from __future__ import annotations

import copy
import os
import sys
import traceback
from dataclasses import dataclass, field
from typing import Any

from .explore import Explorer, Inexpressible
from .guards import Guards, compile_guarded
from .settings import is_pattern
from .text import Keys, Place, escape, without_empty
from .unknowns import (
    INHERITED,
    UNKNOWN,
    Devices,
    Features,
    Names,
    Opaque,
    plain,
    stand_in,
    unknown_text,
)
from .watch import Watch

LISTS = {
    "required_features": "requires",
    "unsupported_features": "unsupported",
    "xfail_features": "xfail",
    "suffixes": "suffixes",
    "excludes": "excludes",
}
VALUES = {
    "unsupported": "disabled",
    "pipefail": "pipefail",
    "standalone_tests": "standalone",
    "test_retry_attempts": "retries",
    "maxIndividualTestTime": "timeout",
    "recursiveExpansionLimit": "recursion_limit",
}


@dataclass
class Base:
    """What the Python root of the suite would have offered to the folders' files."""

    substitutions: list[str] = field(default_factory=list)  # their keys
    texts: dict[str, str] = field(default_factory=dict)  # attributes, and their names in lit.yml
    optional: tuple[str, ...] = ()  # attributes that are a parameter, or else None
    devices: tuple[str, ...] = ()  # the attributes that hold them
    entries: tuple[str, ...] = ()  # how the devices may be named there
    modes: dict[str, str] = field(default_factory=dict)  # `test_mode` where a feature is missing
    pinning: tuple[str, ...] = ()  # variables that would take a test off its card
    device_features: tuple[str, ...] = ()  # how those of available_features begin
    is_known: bool = False  # the list of substitutions is complete, and no feature is a typo


class Collection(list):  # type: ignore[type-arg]
    """lit makes sets of some lists, and files use them as either."""

    add, update = list.append, list.extend

    def discard(self, item: str) -> None:
        self[:] = [each for each in self if each != item]


class Config(Opaque):
    def __init__(self, explorer: Explorer, base: Base, devices: Devices) -> None:
        self._explorer, self._base = explorer, base
        self.root = self.parent = self
        self.available_features = Features(explorer, base.device_features)
        self.environment = Names(explorer, "env.")
        self.substitutions: list[tuple[str, str]] = [
            (key, stand_in(explorer, f"{INHERITED}{key}{INHERITED}")) for key in base.substitutions
        ]
        self.unsupported = False
        vars(self).update(dict.fromkeys(base.devices, devices))
        vars(self).update({name: Collection([INHERITED]) for name in LISTS})

    def __bool__(self) -> bool:
        return True

    def __getattr__(self, name: str) -> Any:
        base, explorer = self._base, self._explorer
        if name in base.optional:
            return unknown_text(explorer, f"{name}:-") or None
        if name == "test_mode" and base.modes:
            missing = (m for m, feature in base.modes.items() if not explorer.ask({"if": feature}))
            return next(missing, "full")
        texts = {"test_source_root": "source_root", "test_exec_root": "exec_root", **base.texts}
        if name not in texts:
            raise Inexpressible(f"it reads config.{name}, which lit.yml does not have")
        return unknown_text(explorer, texts[name])


class LitConfig(Opaque):
    what = "lit_config"
    isWindows = useValgrind = debug = quiet = False

    def __init__(self, conversion: Conversion) -> None:
        self.params = Names(conversion.explorer, "")
        self.parallelism_groups: dict[str, int] = {}
        self.messages: Keys = {}
        self.load_config = lambda config, path: conversion.load(path, config, self)

    def note(self, message: str) -> None:
        pass

    def warning(self, message: str) -> None:
        self.messages["warning"] = message

    def error(self, message: str) -> None:
        self.messages["error"] = message

    def fatal(self, message: str) -> None:
        self.error(message)
        raise SystemExit


def snapshot(config: Config) -> Keys:
    state: Keys = {
        n: copy.copy(v) if isinstance(v, (list, set)) else v for n, v in vars(config).items()
    }
    for name, kind in (("available_features", Features), ("environment", Names)):
        if not isinstance(state[name], kind):
            raise Inexpressible(f"it replaces config.{name}")
        state[name] = {key: plain(value) for key, value in state[name].changes.items()}
    return state


def in_force(substitutions: list[tuple[str, str]]) -> dict[str, str]:
    """Of two entries with one key only the first counts, since it replaces every match."""
    values: dict[str, str] = {}
    for key, value in substitutions:
        if not isinstance(key, str) or not isinstance(value, str):
            raise Inexpressible(f"its substitution {key!r} is not plain text")
        values.setdefault(key, plain(value))
    return values


class Conversion:
    """Converts the last of `files`. The others are those of the folders above, top first."""

    def __init__(self, files: list[str], base: Base, place: Place, watch: Watch) -> None:
        self.files, self.base, self.place, self.watch = files, base, place, watch
        self.explorer = Explorer()
        self.devices = Devices(self.explorer, base.entries)
        self.codes: dict[str, Any] = {}
        self.losses: set[str] = set()
        self.features_asked: set[str] = set()

    def load(self, path: str, config: Config, lit_config: LitConfig) -> Config:
        names = {"config": config, "lit_config": lit_config, "__file__": path}
        if path not in self.codes:
            self.watch.looks.note_configuration(path)
            with open(path, "rb") as file:
                self.codes[path] = compile_guarded(file.read(), path)
        try:
            with self.watch.callers.set(True):
                exec(
                    self.codes[path], {**names, **Guards(self.explorer).names, "os": os, "sys": sys}
                )
        except SystemExit as ending:
            if ending.args:
                lit_config.error(f"{path} exits with {ending.code!r}")
        return config

    def text(self, value: str, in_command: bool = False) -> str:
        text = self.place.text(plain(value), in_command)
        # An inherited substitution's value is written as its key, which a run expands.
        return UNKNOWN.sub(lambda match: "${" + match[1] + "}", text).replace(INHERITED, "")

    def write_lists(self, old: Keys, new: Keys, keys: Keys) -> None:
        for attribute, name in LISTS.items():
            before, after = (list(map(plain, each[attribute])) for each in (old, new))
            if not set(before) <= set(after):
                keys["reset"].append(name)
                before = []
            items = sorted(after) if isinstance(new[attribute], set) else after
            if items[: len(before)] == before:
                items, before = items[len(before) :], []
            keys[name] = [self.text(item) for item in items if item not in (*before, INHERITED)]

    def write_substitution(self, key: str, before: str | None, after: str, is_last: bool) -> Any:
        if before and before in after:
            start, _, end = after.partition(before)
            if f"{INHERITED}{key}{INHERITED}" in before:
                ends = {"prepend": start.strip(), "append": end.strip()}
                return {side: self.text(text, True) for side, text in ends.items() if text} or None
        if f"{INHERITED}{key}{INHERITED}" in after:
            raise Inexpressible(f"it rewrites the value of {key}")
        options: Keys = {"regex": True} if is_pattern(key) else {}
        value = self.text(after.replace("\\", "\\\\") if options else after, True)
        # A key that was appended must not take the place of an inherited one, or a part of it.
        hides = not self.base.is_known or any(key in each for each in self.base.substitutions)
        if before is None and is_last and hides:
            options["position"] = "last"
        return {"value": value, **options} if options else value

    def write_substitutions(self, old: Keys, new: Keys) -> list[Keys]:
        before, after = in_force(old["substitutions"]), in_force(new["substitutions"])
        entries: list[Keys] = [{escape(key): None} for key in before if key not in after]
        inherited = [at for at, (key, _) in enumerate(new["substitutions"]) if key == INHERITED]
        first = {key for key, _ in new["substitutions"][: max(inherited, default=0)]}
        for key, value in after.items():
            if before.get(key) != value:
                entry = self.write_substitution(key, before.get(key), value, key not in first)
                entries += [] if entry is None else [{escape(key): entry}]
        return entries

    def write_environment(self, old: Keys, new: Keys, changed_twice: set[str]) -> Keys:
        variables, entries = self.watch.variables, {}
        before, after = old["environment"], new["environment"]
        # A forward that gave the tests nothing counts only if the variable is not set today.
        forwarded = {n for n in variables.forwarded if after.get(n) == variables.at_start.get(n)}
        forwarded -= set(before)
        for name in sorted(variables.forwarded & (changed_twice | (set(after) - forwarded))):
            variables.depend_on(name)
        for name, text in after.items():
            if name in self.base.pinning:
                self.losses.add(f"{name}, since gpulit gives each test one card itself")
            elif name not in forwarded and (name, text) not in before.items():
                entries[escape(name)] = text and self.text(text)
        passed = sorted(forwarded | variables.families)
        return {"pass_environment": passed, "environment": entries}

    def write_choice_of_devices(self, old: Keys, new: Keys) -> list[str]:
        """Entries that the file takes out of the list of devices."""
        name = self.base.devices[0] if self.base.devices else None
        if not name or new[name] is self.devices:
            return []
        dropped = [entry for entry in old[name] if entry not in new[name]]
        return [entry.replace(":", " && ") for entry in dropped]

    def write_values(self, old: Keys, new: Keys, lit_config: LitConfig) -> Keys:
        keys: Keys = {}
        for attribute, name in VALUES.items():
            if attribute in new and new[attribute] is not old.get(attribute):
                is_flag = name in ("disabled", "pipefail", "standalone")
                keys[name] = bool(new[attribute]) if is_flag else int(new[attribute] or 0)
        group, form = new.get("parallelism_group"), new.get("test_format")
        if group != old.get("parallelism_group"):
            if group is not None and not isinstance(group, str):
                raise Inexpressible("its parallelism_group is a function")
            keys.update(parallelism_groups=lit_config.parallelism_groups, parallelism_group=group)
        if form is not old.get("test_format"):
            if type(form).__name__ != "ShTest" or vars(form).get("extra_substitutions"):
                raise Inexpressible(f"it sets the test format {type(form).__name__}")
            keys["shell"] = "bash" if vars(form)["execute_external"] else "internal"
            keys["preamble"] = [self.text(c, True) for c in vars(form).get("preamble_commands", [])]
        return keys

    def run_once(self) -> Keys:
        config, lit_config = Config(self.explorer, self.base, self.devices), LitConfig(self)
        config.substitutions.append((INHERITED, ""))
        for path in self.files[:-1]:
            self.load(path, config, lit_config)
        old = snapshot(config)
        lit_config.messages.clear()
        self.watch.variables.begin_file()
        self.load(self.files[-1], config, lit_config)
        new = snapshot(config)
        keys: Keys = {"reset": []}
        self.write_lists(old, new, keys)
        keys["unsupported"] += self.write_choice_of_devices(old, new)
        keys["features"] = [
            self.text(name) if on else {self.text(name): False}
            for name, on in new["available_features"].items()
            if old["available_features"].get(name) != on
        ]
        keys.update(self.write_values(old, new, lit_config))
        keys.update(self.write_environment(old, new, config.environment.changed_twice))
        keys["substitutions"] = self.write_substitutions(old, new)
        keys.update({kind: self.text(text) for kind, text in lit_config.messages.items()})
        self.features_asked.update(each["if"] for each, _ in self.explorer.asked if "if" in each)
        return without_empty(keys)

    def convert(self) -> Keys:
        """Raises Inexpressible for a file that cannot be converted, or that fails."""
        try:
            with self.watch.evaluating(self.files[-1]), self.watch.callers.set(False):
                keys = self.explorer.explore(self.run_once)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == self.files[-1]]
            where = f" at line {lines[-1]}" if lines else ""
            raise Inexpressible(f"it fails{where}: {type(error).__name__}: {error}") from error
        asked = sorted(name for name in self.features_asked if repr(name) in repr(keys))
        return {"known_features": asked, **keys} if asked and self.base.is_known else keys
