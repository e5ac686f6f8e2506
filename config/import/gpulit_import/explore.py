"""Runs a program once for each way that its questions can be answered, and makes `when` rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .text import Keys

MOST_RUNS = 5000


class Inexpressible(BaseException):
    """The file does what no rule can say. No `except Exception` of the file may hide this."""


class Restart(BaseException):
    """The questions have changed, so the runs so far do not count."""


class Explorer:
    def __init__(self) -> None:
        self.script: list[bool] = []
        self.asked: list[tuple[Keys, bool]] = []
        self.runs = 0

    def ask(self, condition: Keys) -> bool:
        """Whether a condition of `when` holds, in the present run."""
        for earlier, answer in self.asked:
            if earlier == condition:
                return answer
        answer = self.script[len(self.asked)] if len(self.asked) < len(self.script) else True
        self.asked.append((condition, answer))
        return answer

    def explore(self, program: Callable[[], Keys]) -> Keys:
        """The keys that give what the program returns, whatever the answers are."""
        while True:
            try:
                return self.branch(program, [])
            except Restart:
                continue

    def branch(self, program: Callable[[], Keys], script: list[bool]) -> Keys:
        """The keys for all runs whose answers begin with those of `script`."""
        self.runs += 1
        if self.runs > MOST_RUNS:
            raise Inexpressible(f"its conditions have more than {MOST_RUNS} outcomes")
        self.script, self.asked = script, []
        keys = program()
        asked = self.asked
        for at in reversed(range(len(script), len(asked))):
            otherwise = self.branch(program, [*(answer for _, answer in asked[:at]), False])
            keys = choose(asked[at][0], keys, otherwise)
        return keys


def shared_part(name: str, one: Any, other: Any) -> Any:
    """What two values of a key have in common, and so can stand outside the rule, or None."""
    if one == other:
        return one
    if name in ("requires", "unsupported", "xfail", "features", "substitutions", "when"):
        return [item for item in one if item in other] or None
    if name in ("environment", "params"):
        return {key: item for key, item in one.items() if (key, item) in other.items()} or None
    return None


def without(keys: Keys, common: Keys) -> Keys:
    rest = {}
    for name, value in keys.items():
        if name not in common:
            rest[name] = value
        elif isinstance(value, list) and value != common[name]:
            rest[name] = [item for item in value if item not in common[name]]
        elif value != common[name]:
            rest[name] = {key: item for key, item in value.items() if key not in common[name]}
    return {name: value for name, value in rest.items() if value != []}


def choose(condition: Keys, then: Keys, otherwise: Keys) -> Keys:
    if then == otherwise:
        return then
    # A reset within a rule would undo what stands before the rule.
    apart = {*then.get("reset", []), *otherwise.get("reset", []), "reset"}
    if all(then.get(name) == otherwise.get(name) for name in apart):
        apart = set()
    parts = {
        name: shared_part(name, value, otherwise[name])
        for name, value in then.items()
        if name in otherwise and name not in apart
    }
    common = {name: part for name, part in parts.items() if part is not None}
    blocks = {"then": without(then, common), "else": without(otherwise, common)}
    rule = {**condition, **{name: keys for name, keys in blocks.items() if keys}}
    rules = [*common.pop("when", []), *([rule] if any(blocks.values()) else [])]
    return {**common, **({"when": rules} if rules else {})}
