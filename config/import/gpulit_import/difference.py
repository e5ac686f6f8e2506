"""The keys that turn one folder's settings into those of a folder below."""

from __future__ import annotations

import os
from typing import Any

from .settings import Settings
from .text import Keys, Place, escape, without_empty
from .variables import Variables

# PATH differs from shell to shell, and each run gives its tests a new temporary folder.
ALWAYS_DIFFERENT = {"PATH", "TMPDIR", "TMP", "TEMP", "TEMPDIR"}


def write_substitutions(old: Settings, new: Settings, place: Place, keys: Keys) -> None:
    before, after = old.substitutions, new.substitutions
    names = [key for key, _, _ in after]
    unique, added = len(set(names)) == len(names), len(after) - len(before)
    position = None if unique else "last"
    if before == after:
        return
    if unique and names[added:] == [key for key, _, _ in before]:
        entries = [entry for entry in after if entry not in before]
    elif before == after[: len(before)]:
        entries, position = after[len(before) :], "last"
    else:
        keys["reset"].append("substitutions")
        entries = after
    keys["substitutions"] = []
    for key, text, is_regex in entries:
        value = place.text(text, in_command=True)
        options = {name: on for name, on in (("regex", is_regex), ("position", position)) if on}
        entry = {"value": value, **options} if options else value
        keys["substitutions"].append({escape(key): entry})


def write_variable(name: str, old: str | None, new: str, place: Place) -> Any:
    """A list of folders that has only grown is written as additions to its value at run time."""
    known = [os.path.normpath(folder) for folder in (old or "").split(":") if folder]
    folders = [os.path.normpath(folder) for folder in new.split(":") if folder]
    # lit passes these on, so where one is unset today it may well be set tomorrow.
    extends = known or (folders and name in ("LD_LIBRARY_PATH", "LIBRARY_PATH"))
    if not name.endswith("PATH") or not extends or not set(known) <= set(folders):
        return place.text(new)
    end = max((at + 1 for at, each in enumerate(folders) if each in known), default=len(folders))
    start, rest = end, reversed(known)
    while start and folders[start - 1] in rest:
        start -= 1
    ends = {"prepend": folders[:start], "append": folders[end:]}
    if not all(map(os.path.isabs, folders[:start] + folders[end:])):
        return place.text(new)
    return {side: [place.path(each) for each in added] for side, added in ends.items() if added}


def depend_on_values_of_the_day(entries: Keys, variables: Variables) -> None:
    """Makes the import depend on passed-on variables that Python also looked at or set."""
    extended = {name for name, entry in entries.items() if isinstance(entry, dict)}
    used = (variables.looked_up - extended) | (variables.assigned - set(entries))
    used |= variables.forwarded & variables.ever_fixed
    variables.ever_fixed |= set(entries) - extended
    for name in sorted(
        used & (variables.passed_by_lit | variables.ever_forwarded) - ALWAYS_DIFFERENT
    ):
        variables.depend_on(name)


def write_environment(old: Settings, new: Settings, place: Place, variables: Variables) -> Keys:
    before, after, ours = old.environment, new.environment, variables.at_start
    changed = {name: text for name, text in after.items() if before.get(name) != text}
    read = variables.read | variables.forwarded
    # `pass_environment` does not replace a value that the tests have already.
    passed = {name for name in read - set(before) if name in ours and ours[name] == after.get(name)}
    passed |= variables.forwarded - set(after) - set(ours)
    everything = bool(passed) and set(ours) <= set(after) and set(ours) <= read
    entries: Keys = {name: None for name in sorted(before) if name not in after}
    for name in sorted(set(changed) - passed):
        entries[name] = write_variable(name, before.get(name), after[name], place)
        # The text may have been made from the variable's value at the import.
        inherited = name in {*read, *before} and name in ours and ours[name] in after[name]
        if isinstance(entries[name], str) and (inherited or name in variables.forwarded):
            variables.depend_on(name)
    if everything:
        # The copy has assigned each variable the value that it has.
        variables.assigned.clear()
    depend_on_values_of_the_day(entries, variables)
    names = ["*"] if everything else sorted(passed | variables.families)
    variables.begin_file()
    return {"pass_environment": [escape(name) for name in names], "environment": entries}


def write_difference(old: Settings, new: Settings, place: Place, variables: Variables) -> Keys:
    keys: Keys = {"reset": []}
    for name in ("suffixes", "excludes", "programs", "preamble"):
        before, after = old.lists.get(name, []), new.lists.get(name, [])
        if before and before != after and (name == "preamble" or not set(before) <= set(after)):
            keys["reset"].append(name)
            before = []
        keys[name] = [place.text(item, name == "preamble") for item in after if item not in before]
    keys.update({name: value for name, value in new.values.items() if value != old.values[name]})
    removed = [{escape(name): False} for name in sorted(old.features - new.features)]
    keys["features"] = [*map(escape, sorted(new.features - old.features)), *removed]
    keys.update(write_environment(old, new, place, variables))
    write_substitutions(old, new, place, keys)
    return without_empty(keys)
