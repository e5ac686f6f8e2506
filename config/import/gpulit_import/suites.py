"""Finds the suites and the folders that have Python files, and has each evaluated."""

from __future__ import annotations

import glob
import importlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from . import lit_package, sycl
from .difference import write_difference
from .explore import Inexpressible
from .files import Names, is_users, warn_if_orphaned
from .on_top import Base, Conversion
from .output import Output
from .record import Record
from .settings import DEFAULTS, Settings, features_named_in, read_settings
from .text import Keys, Place, escape, fail, find_top, is_below
from .watch import Watch

SITE, ROOT, LOCAL = ("site.cfg.py", "site.cfg"), ("cfg.py", "cfg"), ("local.cfg.py", "local.cfg")
NEVER_ENTERED = ("Output", ".svn", ".git", ".gpulit")
Path = tuple[str, ...]


def name_of(path: Path) -> str:
    return "/".join(path) or "."


class Importer:
    def __init__(self, options: Keys, builtin: Keys | None) -> None:
        self.options, self.names = options, Names(options["prefix"])
        self.params = {each.partition("=")[0]: each.partition("=")[2] for each in options["params"]}
        self.input = os.path.realpath(options["folder"])
        self.also = [os.path.realpath(folder) for folder in options["also"]]
        self.outputs: dict[str, Output] = {}
        self.entered: list[str] = []  # folders that may hold files of an earlier import
        self.lit: Any = None
        self.discovery: Any = builtin is not None and importlib.import_module("lit.discovery")
        self.watch = Watch(builtin is not None)
        # From a folder of the source tree to the one of the build tree that stands for it.
        self.sites = {
            os.path.dirname(os.path.realpath(source)): os.path.dirname(os.path.realpath(site))
            for source, site in (builtin or {}).get("config_map", {}).items()
        }
        self.replaced_root: str | None = None
        if builtin is not None:
            params = self.watch.variables.follow_params(self.params, builtin)
            self.lit = lit_package.make_lit_config(options["prefix"], params)
            kind = importlib.import_module("lit.TestingConfig").TestingConfig
            self.default_environment = self.watch.variables.learn_defaults(
                lambda: kind.fromdefaults(self.lit)
            )
            lit_package.offer_builtin_tools()
            lit_package.lift_restrictions()
            self.follow_loading(kind)

    def follow_loading(self, kind: Any) -> None:
        load = kind.load_from_path

        def watched(config: Any, path: str, lit_config: Any) -> None:
            with self.watch.callers.set(False):
                is_root = os.path.basename(path) in self.names.python(ROOT)
                if is_root and sycl.is_root(path):
                    self.replaced_root = os.path.abspath(path)
                    # This ends the site file that loads it, and lit takes that for no error.
                    raise SystemExit
                self.watch.variables.follow_tests_environment(config)
                with self.watch.evaluating(path):
                    load(config, path, lit_config)

        kind.load_from_path = watched

    def python_file(self, folder: str, kinds: Path) -> str | None:
        paths = (os.path.join(folder, name) for name in self.names.python(kinds))
        return next(filter(os.path.exists, paths), None)

    def suite_file(self, folder: str) -> str | None:
        return self.python_file(folder, SITE + ROOT)

    def note_choice(self, folder: str, kinds: Path) -> None:
        """Records the absent files that lit would prefer too, so that adding one is noticed."""
        for name in self.names.python(kinds):
            self.watch.looks.note_configuration(os.path.join(folder, name))
            if os.path.exists(os.path.join(folder, name)):
                return

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Starts a suite's record with the outer suite's files, whose effects it may use."""
        outer, imported = self.watch.record, dict(self.outputs)
        self.watch.record = Record(files=dict(outer.files))
        try:
            yield
        except SystemExit:
            self.outputs = imported
            raise
        finally:
            self.watch.record = outer

    def needs_build_tree(self, folder: str) -> bool:
        return bool(glob.glob(f"{glob.escape(folder)}/{self.names.prefix}.site.cfg*.in"))

    def load_suite(self, folder: str) -> Any:
        if not self.lit:
            fail(
                "error: cannot find lit, which evaluates the Python configuration\n"
                "  install it with `pip install lit`, or name it with --lit or its Python with "
                "--python"
            )
        self.replaced_root = None
        try:
            return self.discovery.getTestSuite(folder, self.lit, {})[0]
        except SystemExit:
            if self.needs_build_tree(folder):
                fail(
                    f"{os.path.relpath(folder)}: error: this suite is configured by a build tree\n"
                    "  import the folder there that has its lit.site.cfg.py, "
                    "or name that tree's llvm-lit with --lit"
                )
            raise

    def add_suite(self, folder: str, home: str | None = None) -> None:
        """`home` is where its files go, unless a site file or the folder itself is that place."""
        folder = os.path.realpath(folder)
        folder = self.sites.get(folder, folder)
        site, root = self.python_file(folder, SITE), self.python_file(folder, ROOT)
        home = folder if site or not home else home
        if home in self.outputs:
            return
        with self.recording():
            self.note_choice(folder, SITE + ROOT)
            own = os.path.join(folder, self.names.own)
            # A root that needs a build tree cannot be evaluated, so lit.yml stands for it.
            stands_in = sycl.is_used_by(own) or (is_users(own) and self.needs_build_tree(folder))
            if not site and (not root or sycl.is_root(root) or stands_in):
                self.add_on_top(home, folder, root)
                return
            suite = self.load_suite(folder)
            if self.replaced_root:
                self.watch.looks.note_configuration(self.replaced_root)
                sources = os.path.dirname(os.path.realpath(self.replaced_root))
                self.add_on_top(home, sources, self.replaced_root, suite.config)
            else:
                self.add_evaluated(home, folder, suite)

    def begin_output(self, home: str, source_root: str, exec_root: str) -> Output:
        place = Place(home, find_top([home, source_root, exec_root]))
        output = self.outputs[home] = Output(place, source_root, exec_root, self.watch.record)
        for name, root in (("source_root", source_root), ("exec_root", exec_root)):
            if root != home:
                output.keys[name] = place.path(root)
        return output

    def add_file(self, output: Output, file: str, folder: str, old: Settings, config: Any) -> Any:
        """Gives the new settings, and the keys that lead to them."""
        new = read_settings(config, self.lit)
        keys = write_difference(old, new, Place(folder, output.place.top), self.watch.variables)
        if keys.get("parallelism_group"):
            group = keys["parallelism_group"]
            keys["parallelism_groups"] = {group: self.lit.parallelism_groups[group]}
        output.losses += [(file, loss) for loss in new.losses if loss not in old.losses]
        return new, keys

    def add_evaluated(self, home: str, folder: str, suite: Any) -> None:
        roots = map(os.path.realpath, (suite.source_root, suite.exec_root))
        output = self.begin_output(home, *roots)
        base = Settings(values=DEFAULTS, environment=self.default_environment)
        root, keys = self.add_file(output, str(self.suite_file(folder)), home, base, suite.config)
        output.keys = {"name": escape(suite.name), **output.keys, **keys}
        self.walk(output, suite, (), root, {})
        ours = (self.names.own, self.names.local, self.names.settings, self.names.lock)
        mistaken = [name for name in ours if name.endswith(tuple(root.lists["suffixes"]))]
        output.keys["excludes"] = [*output.keys.get("excludes", []), *mistaken]
        absent = features_named_in(output.record.files) - root.features
        output.keys["known_features"] = sorted(absent)

    def subfolders(self, output: Output, path: Path, excludes: Any) -> Iterator[Path]:
        folder = os.path.join(output.source_root, *path)
        self.entered += [folder, os.path.join(output.place.folder, *path)]
        above = [os.path.join(output.source_root, *path[:at]) for at in range(len(path) + 1)]
        for name in sorted(os.listdir(folder)):
            below = os.path.join(folder, name)
            if name in NEVER_ENTERED or not os.path.isdir(below):
                continue
            if os.path.islink(below) and os.path.realpath(below) in map(os.path.realpath, above):
                continue
            if name in excludes and os.path.realpath(below) not in self.also:
                output.left_out.append(name_of((*path, name)))
            else:
                yield (*path, name)

    def enter_nested(self, output: Output, path: Path) -> bool:
        """Imports the suite that starts in the folder, if one does."""
        built, source = (os.path.join(r, *path) for r in (output.exec_root, output.source_root))
        nested = next(filter(self.suite_file, (built, source)), None)
        own = os.path.join(source, self.names.own)
        in_build_tree = output.place.folder != output.source_root
        if nested:
            self.add_suite(
                nested, os.path.join(output.place.folder, *path) if in_build_tree else None
            )
        else:
            warn_if_orphaned(os.path.join(output.place.folder, *path), self.names)
        return bool(nested) or is_users(own)

    def walk(self, output: Output, suite: Any, path: Path, settings: Settings, cache: Keys) -> None:
        folder = os.path.join(output.source_root, *path)
        if not os.path.isdir(folder):
            return
        local = self.python_file(folder, LOCAL)
        if local:
            self.note_choice(folder, LOCAL)
        config = self.discovery.getLocalConfig(suite, path, self.lit, cache)
        if local:
            settings, keys = self.add_file(output, local, folder, settings, config)
            output.folders[name_of(path)] = keys
        for below in self.subfolders(output, path, config.excludes):
            try:
                if not self.enter_nested(output, below):
                    self.walk(output, suite, below, settings, cache)
            except SystemExit:
                roots = (output.source_root, output.exec_root, output.place.folder)
                if any(self.was_asked_for(os.path.join(root, *below)) for root in roots):
                    raise
                self.switch_off(output, below)

    def was_asked_for(self, folder: str) -> bool:
        """Whether lit, given the same input, would have read this folder's files."""
        folder = os.path.realpath(folder)
        return is_below(folder, self.input) or is_below(self.input, folder)

    def switch_off(self, output: Output, path: Path) -> None:
        folder = os.path.join(output.source_root, *path)
        file = self.python_file(folder, SITE + ROOT + LOCAL) or folder
        if file != folder:
            self.watch.looks.note_configuration(file)
        self.watch.variables.begin_file()
        output.failed.append(name_of(path))
        reason = "its Python configuration failed during the import"
        output.folders[name_of(path)] = {"disabled": reason}
        output.losses.append((file, "this file failed; its tests are disabled"))

    def add_on_top(self, home: str, sources: str, root: str | None, site: Any = None) -> None:
        # A site file only supplies parameters, which a run can override, so drop its answers.
        self.watch.record = Record(files=self.watch.record.files)
        output = self.begin_output(home, sources, home)
        output.is_on_top = True
        params = {name: output.place.text(value) for name, value in self.params.items()}
        base = Base()
        if (root and sycl.is_root(root)) or sycl.is_used_by(os.path.join(home, self.names.own)):
            output.preset, base = sycl.PRESET, sycl.base_of(root)
            lacking = ", ".join(sycl.lacking_from(self.options["presets"][sycl.PRESET], base))
            if root and lacking:
                output.losses.append((root, f"{lacking}, which the preset does not define"))
            params = {**sycl.parameters_of(site, output.place), **params}
        output.keys = {"params": params, **output.keys}
        self.walk_on_top(output, base, (), [])

    def convert(self, output: Output, base: Base, files: list[str]) -> Keys | None:
        folder = os.path.dirname(files[-1])
        conversion = Conversion(files, base, Place(folder, output.place.top), self.watch)
        try:
            keys = conversion.convert()
        except Inexpressible as why:
            output.losses.append((files[-1], f"all of it, since {why}; write a {self.names.local}"))
            return None
        output.losses += [(files[-1], loss) for loss in sorted(conversion.losses)]
        return keys

    def walk_on_top(self, output: Output, base: Base, path: Path, files: list[str]) -> None:
        folder = os.path.join(output.source_root, *path)
        local = self.python_file(folder, LOCAL)
        if local:
            self.note_choice(folder, LOCAL)
            keys = self.convert(output, base, [*files, local])
            if keys is None:
                shown = os.path.join(*path, os.path.basename(local))
                message = (
                    f"{shown} could not be converted; say what it does in a {self.names.local}"
                )
                keys = {"when": [{"exists": self.names.local, "else": {"error": escape(message)}}]}
            else:
                files = [*files, local]
            output.folders[name_of(path)] = keys
        for below in self.subfolders(output, path, ["Inputs"]):
            try:
                if not self.enter_nested(output, below):
                    self.walk_on_top(output, base, below, files)
            except SystemExit:
                nested = os.path.join(output.source_root, *below)
                output.losses.append((nested, "this nested suite, whose configuration failed"))

    def add_input(self) -> None:
        """Takes the suite that the folder is in, or else those that are in it."""
        folder = os.path.abspath(self.options["folder"])
        if self.options["sources"]:
            sources = os.path.realpath(self.options["sources"])
            self.add_on_top(self.input, sources, self.python_file(sources, ROOT))
            return
        above = folder
        while above != "/" and not self.suite_file(above) and not self.starts_own_suite(above):
            above = os.path.dirname(above)
        if above != "/" or self.suite_file(above):
            self.add_suite(above)
            return
        for each, folders, _ in os.walk(folder):
            folders.sort()
            if self.suite_file(each):
                self.add_suite(each)
                folders.clear()

    def starts_own_suite(self, folder: str) -> bool:
        """Whether a lit.yml is here, and the input is in a part of its suite that has Python."""
        if not is_users(os.path.join(folder, self.names.own)):
            return False
        if os.path.exists(os.path.join(folder, self.names.settings)):
            return True
        between = os.path.abspath(self.options["folder"])
        while between != folder and not self.python_file(between, LOCAL):
            between = os.path.dirname(between)
        if self.python_file(between, LOCAL):
            return True
        for each, folders, _ in os.walk(self.input):
            if self.suite_file(each):
                folders.clear()
            elif self.python_file(each, LOCAL):
                return True
        return False
