"""Compiles a folder's file so that it cannot take a stand-in's name for its value.

Python builds a plain `str` from an f-string or a `join`, and native code such as `re` reads a
stand-in as one. Either would answer for the name between OPEN and CLOSE, and give a wrong rule.
"""

from __future__ import annotations

import ast
import os
import re
import shlex
from typing import Any

from .explore import Explorer, Inexpressible
from .text import escape
from .unknowns import CLOSE, OPEN, Opaque, Text, is_unknown, plain, stand_in, written

# Their functions look at the characters of their arguments, or hand them to the machine.
READERS = (
    "re",
    "fnmatch",
    "glob",
    "shlex",
    "shutil",
    "subprocess",
    "io",
    "_io",
    "posix",
    "posixpath",
)
# The import has replaced some of those functions with its own, such as `os.system`.
WATCHERS = (f"{__package__}.commands", f"{__package__}.looks")
PATH_TESTS = ("exists", "isfile", "isdir")


class Rewriter(ast.NodeTransformer):
    """Passes functions, new values and the right side of `in` through the guards."""

    def through(self, name: str, node: Any) -> Any:
        return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), [node], []), node)

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        node.func = self.through("__callee__", node.func)
        return self.through("__result__", node)

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        return self.through("__result__", self.generic_visit(node))

    def visit_Compare(self, node: ast.Compare) -> Any:
        self.generic_visit(node)
        if isinstance(node.ops[-1], (ast.In, ast.NotIn)):
            node.comparators[-1] = self.through("__container__", node.comparators[-1])
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> Any:
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                part.value = self.visit(part.value)
        return self.through("__result__", node)


def compile_guarded(source: bytes, path: str) -> Any:
    tree = Rewriter().visit(ast.parse(source, path))
    return compile(ast.fix_missing_locations(tree), path, "exec")


class Found(Opaque):
    what = "a match in a parameter"

    def __bool__(self) -> bool:
        return True


class Container:
    """The right side of `in`. A set or a `str` would test a stand-in's name, not its value."""

    def __init__(self, items: Any) -> None:
        self.items = items

    def __contains__(self, item: Any) -> bool:
        if isinstance(item, Text) and type(self.items) is str:
            item.refuse()
        if isinstance(item, Text) and isinstance(self.items, (set, frozenset, dict)):
            return item in sorted(self.items, key=repr)
        return item in self.items


def first_unknown(values: Any) -> str | None:
    for value in values:
        found = first_unknown(value) if type(value) in (list, tuple) else value
        if is_unknown(found):
            return found
    return None


class Guards:
    def __init__(self, explorer: Explorer) -> None:
        self.explorer = explorer
        self.names = {
            "__callee__": self.callee,
            "__result__": self.result,
            "__container__": Container,
        }

    def result(self, value: Any) -> Any:
        return stand_in(self.explorer, value) if type(value) is str and is_unknown(value) else value

    def length(self, value: Any) -> int:
        return value.refuse() if isinstance(value, Opaque) else len(value)

    def path_test(self, test: Any, path: Any) -> bool:
        if not isinstance(path, Text):
            return bool(test(path))
        # A condition would take a relative path from another folder than Python does.
        if not str.startswith(path, (OPEN, "/")):
            path.refuse()
        return bool(path) and self.explorer.ask({"exists": written(path)})

    def search(self, function: Any, pattern: str, text: Text) -> Found | None:
        forms = {re.search: "{}", re.match: "^(?:{})", re.fullmatch: r"^(?:{})\Z"}
        pattern = escape(forms[function].format(pattern))
        return Found() if self.explorer.ask({"matches": [written(text), pattern]}) else None

    def read(self, function: Any, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
        unknown = first_unknown([*arguments, *named.values()])
        if unknown is None:
            return function(*arguments, **named)
        is_search = function in (re.search, re.match, re.fullmatch) and not named
        if is_search and [type(each) for each in arguments] == [str, Text]:
            return self.search(function, *arguments)
        is_cut = function in (os.path.dirname, os.path.basename)
        if function is shlex.quote or (is_cut and "/" in plain(unknown).rpartition(CLOSE)[2]):
            return function(plain(unknown))
        if function is os.path.normpath:
            return unknown
        if OPEN not in plain(unknown):
            stand_in(self.explorer, unknown).refuse()
        raise Inexpressible(f"it gives {written(unknown)} to {function.__name__}")

    def callee(self, function: Any) -> Any:
        if function is len:
            return self.length
        if any(function is getattr(os.path, name) for name in PATH_TESTS):
            return lambda path: self.path_test(function, path)
        reads = (
            getattr(function, "__module__", None) in READERS + WATCHERS
            or isinstance(getattr(function, "__self__", None), re.Pattern)
            or function is os.popen
        )
        if not reads or function in (os.fspath, os.path.join):
            return function
        return lambda *arguments, **named: self.read(function, arguments, named)
