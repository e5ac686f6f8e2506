"""Reads one of lit's configurations into gpulit's terms."""

from __future__ import annotations

import importlib
import os
import re
from dataclasses import dataclass, field
from typing import Any

from .text import Keys

BUILTIN_TOOLS = ("FileCheck", "not", "count", "split-file")
# As in `llvm-reduce --test FileCheck`. A program that is handed it needs a path, not a builtin.
FILECHECK_AS_VALUE = r"\s--?\w[\w-]*(?:=|\s+)\KFileCheck(?!\S)"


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
    "timeout": 0,
    "parallelism_group": None,
    "framework": "none",
}


def switch_off(settings: Settings, why: str) -> None:
    """Disables tests that would run, but could pass where lit fails them."""
    settings.values["disabled"] = f"{why}; `disabled: false` runs them without that"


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


def is_pattern(key: str) -> bool:
    """lit reads every key as a pattern, and most match only themselves."""
    return bool(re.search(r"[][\\.^$*+?()|]|\{[\d,]+\}", key))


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
        is_regex = captures or is_pattern(key)
        if is_regex and re.fullmatch(r"/\S*/FileCheck", text) and re.fullmatch(key, "FileCheck"):
            settings.substitutions.append((FILECHECK_AS_VALUE, text, True))
        text = re.sub(rf"(?<!\S)/\S*/({tools})(?!\S)", r"\1", text)
        if is_regex and text.lstrip("| ") in BUILTIN_TOOLS and re.fullmatch(key, text):
            continue
        text = text.replace("\\", "\\\\") if is_regex and not captures else text
        settings.substitutions.append((key, text, is_regex))


def read_settings(config: Any, lit_config: Any) -> Settings:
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
        # Before lit 23 the limit was of the whole run.
        timeout=lit_config.maxIndividualTestTime
        or getattr(config, "maxIndividualTestTime", 0)
        or 0,
        parallelism_group=group if lit_config.parallelism_groups.get(group) else None,
    )
    if getattr(config, "limit_to_features", None):
        settings.losses.append("limit_to_features; see --uses-feature")
    if getattr(lit_config, "per_test_coverage", False):
        settings.losses.append("per_test_coverage; see --per-test-coverage")
    read_format(config, settings)
    read_substitutions(config, settings)
    return settings


def features_named_in(files: dict[str, str]) -> set[str]:
    """The features that the files may add on another machine, which lint must know."""
    names: set[str] = set()
    for path in filter(os.path.isfile, files):
        with open(path, errors="replace") as file:
            names.update(re.findall(r"""features\.add\(\s*["']([\w.+=-]+)["']\s*\)""", file.read()))
    return names
