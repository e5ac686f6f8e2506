"""Prepares lit's package to evaluate configurations for a runner that is not lit."""

from __future__ import annotations

import importlib
import inspect
from typing import Any

from .settings import BUILTIN_TOOLS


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


def lift_restrictions() -> None:
    """Turns off lit's refusals of settings that gpulit supports."""
    util: Any = importlib.import_module("lit.util")
    # lit needs psutil for a time limit.
    util.killProcessAndChildrenIsSupported = lambda: (True, "")
    form: Any = importlib.import_module("lit.formats").ShTest
    start = form.__init__

    def with_any_shell(self: Any, *rest: Any, **named: Any) -> None:
        arguments = inspect.signature(start).bind(self, *rest, **named).arguments
        start(**{**arguments, "force_execute_external": True})

    if "force_execute_external" in inspect.signature(start).parameters:
        form.__init__ = with_any_shell
