"""Writes the files of an import, and keeps whatever a person wrote."""

from __future__ import annotations

import hashlib
import json
import os
import re
import sys

from .output import Output
from .text import Keys, Place, escape, fail, render

HEADER = "# Written by `gpulit import`, which replaces it unless it has been edited. Checksum: "
INVITATION = "# Your own keys go here. They apply after {settings}, and an import keeps them.\n"
# The keys of the lit.yml and lit.local.yml files that earlier versions of the import wrote.
EARLIER_KEYS = [
    "version",
    "name",
    "source_root",
    "exec_root",
    "reset",
    "suffixes",
    "excludes",
    "programs",
    "preamble",
    "shell",
    "pipefail",
    "disabled",
    "standalone",
    "recursion_limit",
    "retries",
    "parallelism_group",
    "parallelism_groups",
    "framework",
    "features",
    "pass_environment",
    "environment",
    "substitutions",
    "timeout",
]
TREES = "# Build trees: "


class Names:
    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        self.own, self.local = f"{prefix}.yml", f"{prefix}.local.yml"
        self.settings, self.lock = f"{prefix}.imported.yml", f"{prefix}.imported.lock"

    def python(self, kinds: tuple[str, ...]) -> list[str]:
        return [f"{self.prefix}.{kind}" for kind in kinds]


def read(path: str) -> str | None:
    if not os.path.isfile(path):
        return None
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return file.read()


def with_header(body: str) -> str:
    return f"{HEADER}{hashlib.sha256(body.encode(errors='replace')).hexdigest()[:12]}\n{body}"


def is_unedited(text: str) -> bool:
    return text == with_header(text.partition("\n")[2])


def is_users(path: str) -> bool:
    """Whether the file exists, and has anything that an import did not write."""
    text = read(path)
    untouched = r"# Your own keys go here\..*\nimported: true\n"
    return text is not None and not text.startswith(HEADER) and not re.fullmatch(untouched, text)


def additions(text: str) -> tuple[str, bool]:
    """What a person added to a file that an import wrote, and whether that is the only change."""
    if is_unedited(text):
        return "", True
    first, _, body = text.partition("\n")
    blocks = re.split(r"(?m)^(?=[\w#])", body if body.endswith("\n") else f"{body}\n")[1:]

    def could_be_ours(block: str) -> bool:
        return block.partition(":")[0] in EARLIER_KEYS or ": not carried over: " in block

    for end in reversed(range(len(blocks) + 1)):
        ours = "".join(filter(could_be_ours, blocks[:end]))
        theirs = [b for at, b in enumerate(blocks) if at >= end or not could_be_ours(b)]
        if with_header(re.sub(r"\n+", "\n", ours)).startswith(f"{first}\n"):
            return "".join(theirs), True
    return "".join(block for block in blocks if not could_be_ours(block)), False


class Changes:
    """Nothing is written until all is known to be safe."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.texts: dict[str, str | None] = {}  # None removes the file
        self.edited: list[str] = []

    def take_over(self, path: str) -> str | None:
        """What a person added to a file that an import wrote. None for any other file."""
        text = read(path)
        if text is None or not text.startswith(HEADER):
            return None
        kept, is_all = additions(text)
        if not is_all:
            self.edited.append(path)
        return kept

    def add_suite(self, output: Output, command: Keys) -> None:
        own, settings, lock = (
            os.path.join(output.place.folder, name)
            for name in (self.names.own, self.names.settings, self.names.lock)
        )
        earlier = read(settings)
        if earlier is not None and not is_unedited(earlier):
            self.edited.append(settings)
        text = self.texts[settings] = with_header(output.settings())
        self.texts[lock] = output.lock(text, command)
        kept = self.take_over(own)
        if kept is None and os.path.exists(own):
            return
        keys: Keys = {"imported": True}
        if output.preset:
            keys.update(name=output.preset.upper(), use=[output.preset])
        keys = {k: v for k, v in keys.items() if not re.search(rf"(?m)^{k}:", kept or "")}
        invitation = INVITATION.format(settings=self.names.settings)
        self.texts[own] = invitation + render(keys) + (kept or "")

    def tidy(self, folder: str) -> None:
        """Clears away what an earlier import left in a folder that is no suite's."""
        local, own = os.path.join(folder, self.names.local), os.path.join(folder, self.names.own)
        kept = self.take_over(local)
        if kept is not None:
            self.texts[local] = kept or None
        if own in self.texts or is_users(own) or read(own) is None:
            return
        settings, lock = (os.path.join(folder, n) for n in (self.names.settings, self.names.lock))
        has_python = any(
            os.path.exists(f"{folder}/{n}") for n in self.names.python(("cfg.py", "cfg"))
        )
        if settings not in self.texts and is_unedited(read(settings) or "") and not has_python:
            self.texts.update(dict.fromkeys((own, settings, lock)))

    def add_pointer(self, output: Output, source: str, create: bool) -> None:
        """Writes a lit.yml in the sources that leads to the build tree, if there is only one."""
        path = os.path.join(source, self.names.own)
        text = self.texts.get(path) or read(path)
        if text is None and not (create and os.access(source, os.W_OK)):
            return
        if text is not None and not (is_unedited(text) and re.search(r"(?m)^(use|error):", text)):
            return
        listed = re.search(rf"(?m)^{TREES}(.*)", text or "")
        earlier = [
            os.path.normpath(f"{source}/{t}") for t in json.loads(listed[1] if listed else "[]")
        ]
        trees = {tree for tree in earlier if os.path.exists(f"{tree}/{self.names.settings}")}
        names = sorted(os.path.relpath(tree, source) for tree in {*trees, output.place.folder})
        place = Place(source, output.place.top)
        keys = {
            "source_root": place.path(output.source_root),
            "exec_root": place.path(output.exec_root),
            "use": place.path(os.path.join(output.place.folder, self.names.own)),
        }
        if len(names) > 1:
            advice = "name the tests by their paths in one of those"
            listing = escape(", ".join(names))
            keys = {"error": f"several build trees test these sources: {listing}; {advice}"}
        self.texts[path] = with_header(f"{TREES}{json.dumps(names)}\n{render(keys)}")

    def apply(self, force: bool) -> None:
        if self.edited and not force:
            lines = [
                f"{os.path.relpath(path)}: error: this was edited by hand" for path in self.edited
            ]
            advice = (
                "  nothing was changed; --force keeps a copy of such a file, ending in .old, from "
                f"which you can move your changes to {self.names.own} or {self.names.local}"
            )
            fail("\n".join([*dict.fromkeys(lines), advice]))
        for folder in dict.fromkeys(map(os.path.dirname, self.texts)):
            if os.path.isdir(folder) and not os.access(folder, os.W_OK):
                fail(
                    f"{os.path.relpath(folder)}: error: this folder is read-only, so nothing was "
                    "written\n  import it as a user who can write there, or import and run a copy"
                )
        for path in dict.fromkeys(self.edited):
            copy = f"{path}.old"
            while os.path.exists(copy):
                copy += ".old"
            os.replace(path, copy)
            print(f"kept {os.path.relpath(path)} as {os.path.relpath(copy)}", flush=True)
        for path, text in self.texts.items():
            if text is not None:
                publish(path, text)
                print(f"wrote {os.path.relpath(path)}", flush=True)
            elif os.path.exists(path):
                os.remove(path)
                print(f"removed {os.path.relpath(path)}, which an earlier import wrote", flush=True)


def publish(path: str, text: str) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    draft = f"{path}.{os.getpid()}.new"
    with open(draft, "w", encoding="utf-8", errors="replace") as file:
        file.write(text)
    os.replace(draft, path)


def warn_if_orphaned(folder: str, names: Names) -> None:
    """For a folder where no Python suite starts. A person's lit.yml is never removed."""
    own, lock = (os.path.join(folder, name) for name in (names.own, names.lock))
    if is_users(own) and "\non_top: false\n" in (read(lock) or ""):
        print(
            f"{os.path.relpath(own)}: warning: the Python suite that this adds to is gone, so runs "
            f"stop here\n  move your keys to a {names.local} in the sources, and delete "
            f"{names.own}, {names.settings} and {names.lock}",
            file=sys.stderr,
        )


def warn_of_losses(output: Output) -> None:
    for path, loss in output.losses:
        print(f"{os.path.relpath(path)}: warning: not carried over: {loss}", file=sys.stderr)
