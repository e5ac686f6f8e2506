"""The work of `gpulit import`: has lit load a suite's Python files, and writes what they set.

gpulit runs this with `python -c`, so it is one file and needs only the standard library and lit.
Its arguments are the folder, lit's launcher, the prefix, "force" or nothing, and the parameters.
"""

from __future__ import annotations

import glob
import hashlib
import importlib
import importlib.util
import inspect
import json
import os
import re
import runpy
import shlex
import shutil
import sys
from dataclasses import dataclass, field
from typing import Any, NoReturn

BUILTIN_TOOLS = ("FileCheck", "not", "count", "split-file")
# As in `llvm-reduce --test FileCheck`. A program that is handed it needs a path, not a builtin.
FILECHECK_AS_VALUE = r"\s--?\w[\w-]*(?:=|\s+)\KFileCheck(?!\S)"
HEADER = "# Written by `gpulit import`, which replaces it unless it has been edited. Checksum: "
Keys = dict[str, Any]


def fail(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(2)


def find_lit(launcher: str) -> Keys:
    """Makes lit importable, and gives the parameters that its launcher adds."""
    if not launcher and importlib.util.find_spec("lit"):
        return {}
    packaged = glob.glob("/usr/lib/llvm-*/build/utils/lit/lit.py")
    packaged.sort(key=lambda path: [int(number) for number in re.findall(r"\d+", path)])
    names = [launcher] if launcher else ["lit", "llvm-lit", *packaged[::-1]]
    found = next(filter(None, (shutil.which(name, os.R_OK) for name in names)), None)
    if not found:
        fail(
            f"error: cannot find {launcher or 'lit'}, which evaluates the Python configuration\n"
            "  install it with `pip install lit`, or name it with --lit or its Python with --python"
        )
    with open(found, errors="replace") as script:
        text = script.read()
    folder = os.path.dirname(os.path.realpath(found))
    restarted = os.environ.pop("GPULIT_IMPORT_RESTARTED", None)
    params: Keys = {}
    if "builtin_parameters" in text:
        # A build tree's llvm-lit sets the path to lit, and starts lit only as the main program.
        params = runpy.run_path(os.path.abspath(found)).get("builtin_parameters", {})
    elif os.path.exists(f"{folder}/lit/discovery.py"):
        sys.path.insert(0, folder)
    elif not restarted:
        restart_under(found, text)
    if not importlib.util.find_spec("lit"):
        fail(f"{found}: error: its Python has no package `lit`; name one with --python")
    return params


def restart_under(found: str, text: str) -> NoReturn:
    """Starts again under the Python of the launcher, which has this text."""
    # pip writes a launcher for /bin/sh where the path of its Python is long or has a space.
    python = re.match(r"#!/bin/sh\n'''exec' (.*) \"\$0\"|#!(.*)", text)
    if not python:
        fail(f"{found}: error: this is not lit's launcher; name lit's Python with --python")
    command = shlex.split(python[1] or python[2])
    os.environ["GPULIT_IMPORT_RESTARTED"] = "1"
    source = os.environ["GPULIT_IMPORT_SOURCE"]
    os.execvp(command[0], [*command, "-c", source, sys.argv[1], found, *sys.argv[3:]])


class Watch:
    """What the configuration reads from outside, and so would have differed another day."""

    def __init__(self) -> None:
        self.variables: set[str] = set()
        self.params: set[str] = set()
        self.passed: set[str] = set()

    def follow_environment(self) -> None:
        kind: Any = type(os.environ)
        read = kind.__getitem__

        def watched(mapping: Any, name: Any) -> Any:
            frame: Any = sys._getframe(1)
            while frame.f_globals.get("__name__") in ("os", "collections.abc", "_collections_abc"):
                frame = frame.f_back
            if frame.f_code.co_name == "with_system_environment":
                self.passed.add(name)
            elif "lit_config" in frame.f_globals and mapping is os.environ:
                self.variables.add(name)
            return read(mapping, name)

        kind.__getitem__ = watched

    def follow_params(self, params: dict[str, str], builtin: Keys) -> Any:
        def watched(method: str) -> Any:
            def call(mapping: Any, name: str, *rest: Any) -> Any:
                # lit's own library asks for one that is named after each tool.
                asked = "lit_config" in sys._getframe(1).f_globals and name not in builtin
                if name in params or asked:
                    self.params.add(name)
                return getattr(dict, method)(mapping, name, *rest)

            return call

        methods = {name: watched(name) for name in ("get", "__getitem__", "__contains__")}
        return type("Params", (dict,), methods)({**builtin, **params})


def make_lit_config(prefix: str, params: Any) -> Any:
    """The constructor's parameters differ between versions of lit."""
    kind = importlib.import_module("lit.LitConfig").LitConfig
    known = {"progname": "gpulit import", "path": [], "valgrindArgs": [], "params": {}}
    known.update(diagnostic_level="note", order="smart")
    parameters = inspect.signature(kind).parameters
    needed = [name for name, each in parameters.items() if each.default is each.empty]
    config = kind(config_prefix=prefix, **{name: known.get(name, False) for name in needed})
    config.params = params
    return config


def offer_builtin_tools() -> None:
    """A configuration may insist on LLVM's tools, which gpulit has within itself."""
    util: Any = importlib.import_module("lit.util")
    which = util.which

    def lenient(name: str, *rest: Any, **named: Any) -> Any:
        return which(name, *rest, **named) or (name if name in BUILTIN_TOOLS else None)

    util.which = lenient


def escape(text: object) -> str:
    return str(text).replace("${", "$${")


@dataclass
class Place:
    """The folder of a file that is being written, and the highest that moves along with it."""

    folder: str
    top: str

    def text(self, value: object, in_command: bool = False) -> str:
        """The value, with the paths in it that lie below the top made relative."""
        names = {}
        folder, name = self.folder, "here"
        while folder.startswith(self.top) and folder != "/":
            names[folder] = name
            folder, name = os.path.dirname(folder), name + ":folder"
        text = escape(value)
        if not names:
            return text

        def relative(match: re.Match[str]) -> str:
            before = text[: match.start()]
            quoted = in_command and (before.count('"') % 2 or before.count("'") % 2)
            return "${" + names[match[0]] + (":raw}" if quoted else "}")

        paths = "|".join(map(re.escape, names))
        return re.sub(rf"(?:(?<![\w./-])|(?<=-[A-Z]))(?:{paths})(?![\w.+~-])", relative, text)

    def path(self, value: str) -> str:
        inside = os.path.commonpath([self.top, value]) == self.top
        return escape(os.path.relpath(value, self.folder) if inside else value)


def find_top(folders: list[str]) -> str:
    """The checkout that holds the folders, or else the folder above them all."""
    common = top = os.path.commonpath(folders)
    while top != "/" and not os.path.exists(f"{top}/.git"):
        top = os.path.dirname(top)
    if top != "/":
        return top
    above = os.path.dirname(common)
    return above if above.count("/") > 1 else common if common != "/" else folders[0]


@dataclass
class Settings:
    """What one of lit's configurations says, in gpulit's terms."""

    lists: dict[str, list[str]] = field(default_factory=dict)
    values: Keys = field(default_factory=dict)
    features: set[str] = field(default_factory=set)
    substitutions: list[tuple[str, str, bool]] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)
    losses: list[str] = field(default_factory=list)


DEFAULTS = {
    "shell": "internal",
    "pipefail": True,
    "disabled": False,
    "standalone": False,
    "recursion_limit": 0,
    "retries": 0,
    "parallelism_group": None,
    "framework": "none",
}


def switch_off(settings: Settings, why: str) -> None:
    """For tests that would run, but could pass where lit fails them."""
    settings.values["disabled"] = f"{why}; delete `disabled` to run them without that"


def read_format(config: Any, settings: Settings) -> None:
    form = config.test_format
    kinds = [kind.__name__ for kind in type(form).__mro__]
    suffixes = sorted(map(str, config.suffixes))
    if form is None:
        suffixes = []
    elif "GoogleTest" in kinds:
        settings.values["framework"] = "gtest"
        starts = getattr(form, "test_prefixes", None) or [""]
        programs = [f"{start}*{end}" for start in starts for end in form.test_suffixes]
        settings.lists["programs"], suffixes = sorted(programs), []
        if getattr(form, "run_under", None):
            settings.losses.append("GoogleTest's run_under")
            switch_off(settings, "lit runs its programs under another one (run_under)")
    elif kinds[0] == "ExecutableTest":
        settings.lists["programs"], suffixes = [f"*{end}" for end in suffixes], []
    elif "ShTest" in kinds:
        settings.values["shell"] = "bash" if form.execute_external else "internal"
        settings.lists["preamble"] = list(getattr(form, "preamble_commands", []))
        if kinds[0] != "ShTest":
            advice = "; see the preset `sycl`" if "SYCL" in kinds[0] else ""
            settings.losses.append(f"what the test format {kinds[0]} adds to ShTest{advice}")
            own = type(form).__mro__[: kinds.index("ShTest")]
            if any("execute" in vars(kind) for kind in own):
                switch_off(settings, f"{kinds[0]} runs and judges its tests in Python{advice}")
    else:
        settings.values["disabled"] = f"its test format, {kinds[0]}, is Python"
        settings.losses.append(f"the test format {kinds[0]}; its tests are disabled")
    if "" in suffixes:
        settings.losses.append("the empty suffix, which makes every file a test")
    settings.lists["suffixes"] = suffixes


def value_as_lit_reads_it(value: Any) -> tuple[str, bool]:
    """The text, and whether it names groups. Older lits read every value as a template."""
    if type(value).__name__ == "SubstituteCaptures":
        return str(value), True
    if "\\" not in value:
        return value, False
    apply = importlib.import_module("lit.TestRunner").applySubstitutions
    try:
        is_literal = apply(["x"], [("x", r"\\")]) == [r"\\"]
        return value if is_literal else re.sub("x", value, "x"), False
    except (re.error, IndexError):
        return value, True


def read_substitutions(config: Any, settings: Settings) -> None:
    tools = "|".join(BUILTIN_TOOLS)
    pairs = [*getattr(config.test_format, "extra_substitutions", []), *config.substitutions]
    if importlib.import_module("lit").__versioninfo__ < (22,):
        # lit 22 dropped these, so they come last, where that lit had its own.
        pairs += [("%T", "%{t:folder}"), ("%/T", "%{t:folder}")]
    for key, value in pairs:
        if not isinstance(key, str) or not hasattr(value, "replace"):
            settings.losses.append(f"the substitution {key!r}, which is not text")
            continue
        text, captures = value_as_lit_reads_it(value)
        is_regex = captures or bool(re.search(r"[][\\.^$*+?()|]|\{[\d,]+\}", key))
        if is_regex and re.fullmatch(r"/\S*/FileCheck", text) and re.fullmatch(key, "FileCheck"):
            settings.substitutions.append((FILECHECK_AS_VALUE, text, True))
        text = re.sub(rf"(?<!\S)/\S*/({tools})(?!\S)", r"\1", text)
        if is_regex and text.lstrip("| ") in BUILTIN_TOOLS and re.fullmatch(key, text):
            continue
        text = text.replace("\\", "\\\\") if is_regex and not captures else text
        settings.substitutions.append((key, text, is_regex))


def read_settings(config: Any, groups: Any) -> Settings:
    settings = Settings(values=dict(DEFAULTS), features=set(map(str, config.available_features)))
    settings.environment = {str(name): str(text) for name, text in config.environment.items()}
    # lit takes an exclude literally, where a wildcard would match here. A path matches nothing.
    settings.lists["excludes"] = sorted(n for n in config.excludes if not re.search(r"[*?/]", n))
    group = getattr(config, "parallelism_group", None)
    if callable(group):
        settings.losses.append("parallelism_group, which is a function")
    settings.values.update(
        pipefail=bool(config.pipefail),
        disabled=bool(config.unsupported),
        standalone=bool(getattr(config, "standalone_tests", False)),
        recursion_limit=getattr(config, "recursiveExpansionLimit", None) or 0,
        retries=getattr(config, "test_retry_attempts", None) or 0,
        parallelism_group=group if groups.get(group) else None,
    )
    if getattr(config, "limit_to_features", None):
        settings.losses.append("limit_to_features; see --uses-feature")
    read_format(config, settings)
    read_substitutions(config, settings)
    return settings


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
    """A list of folders that has only grown stays open to the environment of the day."""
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


def write_environment(old: Settings, new: Settings, place: Place, watch: Watch, keys: Keys) -> None:
    before, after, ours = old.environment, new.environment, dict(os.environ)
    changed = {name: text for name, text in after.items() if before.get(name) != text}
    read = watch.variables | watch.passed
    passed = {name for name, text in changed.items() if name in read and ours.get(name) == text}
    passed |= watch.passed - set(after)
    everything = bool(passed) and set(ours) <= set(after) and set(ours) <= read
    watch.variables -= set(ours) if everything else passed
    watch.passed.clear()
    keys["pass_environment"] = ["*"] if everything else sorted(passed)
    keys["environment"] = {name: None for name in sorted(before) if name not in after}
    for name in sorted(set(changed) - passed):
        keys["environment"][name] = write_variable(name, before.get(name), after[name], place)


def write_difference(old: Settings, new: Settings, place: Place, watch: Watch) -> Keys:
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
    write_environment(old, new, place, watch, keys)
    write_substitutions(old, new, place, keys)
    return keys


def flow(value: Any) -> str:
    """One line of YAML."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{flow(key)}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(flow, value)) + "]"
    if isinstance(value, str) and re.fullmatch(r"[\w./][\w./+=-]*", value) and value != "null":
        return value
    # YAML refuses more control characters than JSON does, and takes some for line breaks.
    text = json.dumps(value, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028\u2029\ufeff-\uffff]", lambda c: f"\\u{ord(c[0]):04x}", text)


def render(keys: Keys) -> str:
    lines = []
    for name, value in keys.items():
        if value in ([], {}):
            continue
        if isinstance(value, dict):
            lines += [f"{name}:", *(f"  {flow({key: item})[1:-1]}" for key, item in value.items())]
        elif isinstance(value, list) and (name == "substitutions" or len(flow(value)) > 80):
            lines.append(f"{name}:")
            lines += [f"  - {flow(i)[1:-1] if isinstance(i, dict) else flow(i)}" for i in value]
        else:
            lines.append(f"{name}: {flow(value)}")
    return "".join(line + "\n" for line in lines)


def checksum(body: str) -> str:
    return hashlib.sha256(body.encode(errors="replace")).hexdigest()[:12]


def is_ours(path: str) -> bool:
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        first, _, body = file.read().partition("\n")
    return first == HEADER + checksum(body)


class Importer:
    def __init__(self, prefix: str, params: dict[str, str], builtin: Keys) -> None:
        self.prefix, self.params, self.watch = prefix, params, Watch()
        self.lit = make_lit_config(prefix, self.watch.follow_params(params, builtin))
        # From a folder of the source tree to the one of the build tree that stands for it.
        self.sites = {
            os.path.dirname(os.path.realpath(source)): os.path.dirname(os.path.realpath(site))
            for source, site in builtin.get("config_map", {}).items()
        }
        self.discovery = importlib.import_module("lit.discovery")
        self.files: dict[str, Keys] = {}
        self.notes: dict[str, list[str]] = {}
        self.input = ""
        self.seen: set[str] = set()
        self.obsolete: list[str] = []
        self.local_cache: dict[Any, Any] = {}

    def suite_file(self, folder: str) -> Any:
        return self.discovery.dirContainsTestSuite(folder, self.lit)

    def add_file(self, source: str, name: str, old: Settings, config: Any, top: str) -> Settings:
        new = read_settings(config, self.lit.parallelism_groups)
        place = Place(os.path.dirname(source), top)
        path = os.path.join(place.folder, name)
        self.files[path] = write_difference(old, new, place, self.watch)
        if new.values["parallelism_group"] != old.values["parallelism_group"]:
            group = new.values["parallelism_group"]
            limits = {group: self.lit.parallelism_groups[group]} if group else {}
            self.files[path]["parallelism_groups"] = limits
        if getattr(self.lit, "per_test_coverage", False):
            new.losses.append("per_test_coverage; see --per-test-coverage")
        losses = [loss for loss in new.losses if loss not in old.losses]
        fixed = [
            f"{name} ({self.params[name]!r})" if name in self.params else f"{name} (not given)"
            for name in sorted(self.watch.params)
        ]
        if fixed:
            losses.append(f"other values of the parameters {', '.join(fixed)}")
        if self.watch.variables - {"PATH"}:
            names = ", ".join(sorted(self.watch.variables - {"PATH"}))
            losses.append(f"other values of the environment's {names}, fixed as they are now")
        self.watch.params.clear()
        self.watch.variables.clear()
        self.notes[path] = [f"{os.path.basename(source)}: not carried over: {x}" for x in losses]
        return new

    def load_suite(self, folder: str) -> Any:
        try:
            return self.discovery.getTestSuite(folder, self.lit, {})[0]
        except SystemExit:
            if glob.glob(f"{glob.escape(folder)}/{self.prefix}.site.cfg*.in"):
                fail(
                    f"{os.path.relpath(folder)}: error: this suite is configured by a build tree\n"
                    "  import the folder there that has its lit.site.cfg.py, "
                    "or name that tree's llvm-lit with --lit"
                )
            raise

    def add_suite(self, folder: str) -> None:
        folder = os.path.realpath(folder)
        folder = self.sites.get(folder, folder)
        path = os.path.join(folder, f"{self.prefix}.yml")
        if path in self.files:
            return
        defaults = importlib.import_module("lit.TestingConfig").TestingConfig.fromdefaults(self.lit)
        suite = self.load_suite(folder)
        top = find_top([folder, suite.source_root, suite.exec_root])
        base = Settings(values=DEFAULTS, environment=defaults.environment)
        root = self.add_file(self.suite_file(folder), f"{self.prefix}.yml", base, suite.config, top)
        keys = {"version": 1, "name": escape(suite.name)}
        for name in ("source_root", "exec_root"):
            if getattr(suite, name) != folder:
                keys[name] = Place(folder, top).path(getattr(suite, name))
        self.files[path] = {**keys, **self.files[path]}
        self.walk(suite, (), root, top)
        if self.lit.maxIndividualTestTime:
            self.files[path]["timeout"] = self.lit.maxIndividualTestTime
        for source, site in self.sites.items():
            if site == folder != source:
                self.add_pointer(Place(source, top), path, suite)

    def add_pointer(self, place: Place, target: str, suite: Any) -> None:
        """Lets tests be named by their source paths, as under the build tree's llvm-lit."""
        path = os.path.join(place.folder, f"{self.prefix}.yml")
        roots = {name: place.path(getattr(suite, name)) for name in ("source_root", "exec_root")}
        self.files[path], self.notes[path] = {"version": 1, **roots, "use": place.path(target)}, []

    def walk(self, suite: Any, path: tuple[str, ...], settings: Settings, top: str) -> None:
        folder = suite.getSourcePath(path)
        if not os.path.isdir(folder) or os.path.realpath(folder) in self.seen:
            return
        self.seen.add(os.path.realpath(folder))
        config = self.discovery.getLocalConfig(suite, path, self.lit, self.local_cache)
        local = self.discovery.chooseConfigFileFromDir(folder, self.lit.local_config_names)
        written = os.path.join(folder, f"{self.prefix}.local.yml")
        if local:
            settings = self.add_file(local, os.path.basename(written), settings, config, top)
        elif os.path.exists(written) and is_ours(written):
            self.obsolete.append(written)
        for name in sorted(os.listdir(folder)):
            below = (*path, name)
            left_out = name in ("Output", ".svn", ".git") or name in config.excludes
            if left_out or not os.path.isdir(suite.getSourcePath(below)):
                continue
            places = (suite.getExecPath(below), suite.getSourcePath(below))
            nested = next(filter(self.suite_file, places), None)
            try:
                if nested:
                    self.add_suite(nested)
                else:
                    self.walk(suite, below, settings, top)
            except SystemExit:
                if self.was_asked_for(places):
                    raise
                self.switch_off(places[1])

    def was_asked_for(self, places: tuple[str, str]) -> bool:
        """Whether lit, given the same input, would have read this folder's files."""
        pairs = [(os.path.realpath(place), self.input) for place in places]
        return any(os.path.commonpath(pair) in pair for pair in pairs)

    def switch_off(self, folder: str) -> None:
        path = os.path.join(folder, f"{self.prefix}.local.yml")
        source = self.discovery.chooseConfigFileFromDir(folder, self.lit.local_config_names)
        name = os.path.basename(source or self.suite_file(folder) or ".")
        self.files[path] = {"disabled": "its Python configuration failed during the import"}
        self.notes[path] = [f"{name}: not carried over: this file failed; its tests are disabled"]

    def add_input(self, folder: str) -> None:
        """Takes the suite that the folder is in, or else those that are in it."""
        above, self.input = folder, os.path.realpath(folder)
        while above != "/" and not self.suite_file(above):
            above = os.path.dirname(above)
        if self.suite_file(above):
            self.add_suite(above)
            return
        for each, folders, _ in os.walk(folder):
            folders.sort()
            if self.suite_file(each):
                self.add_suite(each)
                folders.clear()

    def write(self, force: bool) -> None:
        edited = [path for path in self.files if os.path.exists(path) and not is_ours(path)]
        if edited and not force:
            lines = [f"{os.path.relpath(path)}: error: this was written by hand" for path in edited]
            fail("\n".join([*lines, "  nothing was changed; --force replaces such files"]))
        for path in self.obsolete:
            os.remove(path)
            print(f"removed {os.path.relpath(path)}, whose Python file is gone", flush=True)
        for path, keys in self.files.items():
            notes = [" ".join(note.split()) for note in self.notes[path]]
            body = "".join(f"# {note}\n" for note in notes) + render(keys)
            with open(f"{path}.new", "w", encoding="utf-8", errors="replace") as file:
                file.write(f"{HEADER}{checksum(body)}\n{body}")
            os.replace(f"{path}.new", path)
            print(f"wrote {os.path.relpath(path)}", flush=True)
            for note in notes:
                source = os.path.join(os.path.dirname(os.path.relpath(path)), note)
                print(source.replace(": not carried", ": warning: not carried", 1), file=sys.stderr)


def main() -> None:
    folder, launcher, prefix, force, *params = sys.argv[1:]
    # With -c the working folder comes first, where anything may be named lit.
    sys.path[:] = [entry for entry in sys.path if entry]
    sys.dont_write_bytecode = True
    builtin = find_lit(launcher)
    del os.environ["GPULIT_IMPORT_SOURCE"]
    offer_builtin_tools()
    given = {param.partition("=")[0]: param.partition("=")[2] for param in params}
    importer = Importer(prefix, given, builtin)
    importer.watch.follow_environment()
    try:
        importer.add_input(os.path.abspath(folder))
        if importer.lit.numErrors:
            fail("error: the configuration reported errors, so nothing was written")
        if not importer.files:
            fail(f"{folder}: error: no {prefix}.cfg.py or {prefix}.cfg is here, above or below")
        importer.write(bool(force))
    except OSError as error:
        fail(f"{error.filename}: error: {error.strerror}")


if __name__ == "__main__":
    main()
