"""Checks the structure of driver/. Run it from the root of the project.

- A folder includes only from itself and from the folders before it in LAYERS.
- The modules of a folder, with its subfolders, form no cycle. A module is x.c with x.h.
- Only the code of a back end or a preset knows it by name.
- Only verdict_of makes a verdict.
"""

import re
import sys
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

LAYERS = [
    *("base", "os", "model", "script", "match", "formula", "launch", "cache", "compile"),
    *("mutate", "backend", "worker", "device", "shell", "suite", "report", "bundle", "plan"),
    *("slot", "coordinator", "cli"),
]
DRIVER = Path("driver")
PRESETS = Path("config/presets")
REGISTRY = DRIVER / "backend/registry.c"

# These presets are named after something that the driver has to know: the machine itself, two
# values of the key `framework`, and a key. So they are refused only in a statement about presets.
ORDINARY_WORDS = {"host", "gtest", "catch2", "ctest"}

COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.DOTALL
)


class Problem(NamedTuple):
    path: Path
    line: int
    cause: str


class Source:
    """A C file, split into its code, its quoted includes and its other string literals."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.folders = path.relative_to(DRIVER).parts[:-1]
        self.module = path.relative_to(DRIVER).with_suffix("").as_posix()
        # Each item is an offset into `code`, and the text between the quotes.
        self.includes: list[tuple[int, str]] = []
        self.literals: list[tuple[int, str]] = []
        # The text with blanks in place of comments and literals.
        self.code = COMMENT_OR_LITERAL.sub(self._take, path.read_text("utf-8-sig", "replace"))

    def _take(self, found: re.Match[str]) -> str:
        text, start = found[0], found.start()
        if text.startswith('"'):
            before = found.string[found.string.rfind("\n", 0, start) + 1 : start]
            is_include = re.fullmatch(r"\s*#\s*include\s*", before)
            (self.includes if is_include else self.literals).append((start, text[1:-1]))
        return re.sub(r"[^\n]", " ", text)

    def problem(self, offset: int, cause: str) -> Problem:
        return Problem(self.path, self.code.count("\n", 0, offset) + 1, cause)

    def statement(self, offset: int) -> tuple[str, str]:
        """The code of the statement at `offset`: what comes before it, and the rest."""
        start = self.code.rfind(";", 0, offset) + 1
        return self.code[start:offset], self.code[offset:].partition(";")[0]


def check_layers(source: Source) -> Iterator[Problem]:
    own = source.folders[0] if source.folders else DRIVER.name
    if own not in LAYERS:
        yield source.problem(
            0, f"the folder {own} has no place among the layers of tests/lint/layers.py"
        )
        return
    for offset, included in source.includes:
        folder, *rest = included.split("/")
        if folder not in LAYERS or not rest or {"", ".", ".."} & set(rest):
            yield source.problem(offset, 'write the include as "folder/name.h"')
        elif LAYERS.index(folder) > LAYERS.index(own):
            yield source.problem(
                offset, f"{own} may not include from {folder}, which is a higher layer"
            )


# For each module, the others of its folder that it includes, and the first place where it does.
Graph = dict[str, dict[str, tuple[Source, int]]]


def include_graph(sources: list[Source]) -> Graph:
    graph: Graph = {source.module: {} for source in sources}
    for source in sources:
        for offset, included in source.includes:
            module = included.rpartition(".")[0]
            same_folder = source.folders[:1] == (module.partition("/")[0],)
            if same_folder and module != source.module and module in graph:
                graph[source.module].setdefault(module, (source, offset))
    return graph


def shortest_cycle(graph: Graph, start: str) -> list[str]:
    """The modules on the way from `start` back to itself, or none."""
    ways, seen = deque([[start]]), {start}
    while ways:
        way = ways.popleft()
        for module in graph[way[-1]]:
            if module == start:
                return way
            if module not in seen:
                seen.add(module)
                ways.append([*way, module])
    return []


def check_cycles(sources: list[Source]) -> Iterator[Problem]:
    graph = include_graph(sources)
    reported: set[str] = set()
    for module in graph:
        cycle = [] if module in reported else shortest_cycle(graph, module)
        if cycle:
            reported.update(cycle)
            source, offset = graph[module][cycle[1]]
            names = " -> ".join([*cycle, module])
            yield source.problem(offset, f"these modules include each other: {names}")


class Name:
    """The name of a back end or of a preset, and the ways in which code could test for it.

    A sentence for the user may mention it, and a longer name such as CUDA_PATH may contain it.
    Code may also call a function of its folder, such as sycl_ls_run.
    """

    def __init__(self, text: str, is_backend: bool) -> None:
        self.text, self.is_backend = text, is_backend
        name = "[_-]?".join(map(re.escape, re.split("[_-]", text)))
        holder = rf"\b(?:\w+_)?{name}(?:_\w+)?\b"  # an identifier with the name as one of its words
        member = r"(?:(?:\w+|\(\*\w+\))(?:\.|->))*"
        tests = [
            rf"\b(?:\w+_)?(?:is|has|uses?|on|needs|wants)_{name}(?:_\w+)?\b",  # is_cuda
            rf"\bbool\s+(?:\w+\s*,\s*)*{holder}(?!\s*\()",  # bool cuda_order
            rf"(?:[=!]=|\bcase)\s*{holder}(?!\s*[(.-])",  # == API_CUDA
            rf"\b\w+_{name}\s*[=!]=",  # API_CUDA ==
            rf"\b{name}\s*(?:\?|&&|\|\|)",  # device->cuda &&
            rf"(?:!|&&|\|\||\bif\s*\()\s*{member}{name}\s*[);]",  # if (device->cuda)
        ]
        self.test = re.compile("|".join(tests), re.IGNORECASE)
        # "cuda", or the start of an ID: "cuda:0", "cuda-%s".
        self.literal = re.compile(rf"{name}(?::\S*|-|-%\S*)?", re.IGNORECASE)

    def belongs_in(self, source: Source, names: list["Name"]) -> bool:
        if self.text in source.folders[1:]:
            return True
        # A preset's code drives a tool, such as SYCL, which has its own words for the back ends.
        in_preset = any(not name.is_backend and name.text in source.folders[1:] for name in names)
        return self.is_backend and (source.path == REGISTRY or in_preset)

    def problem(self, source: Source, offset: int, what: str) -> Problem:
        kind, remedy = (
            ("back end", "a field of Backend") if self.is_backend else ("preset", "a key")
        )
        return source.problem(
            offset, f"{what} the {kind} {self.text} outside its folder; use {remedy} instead"
        )


def find_names() -> list[Name]:
    backends = {path.name for path in DRIVER.glob("backend/*") if path.is_dir()}
    presets = {path.stem for path in PRESETS.glob("*.yml")}
    return [Name(text, text in backends) for text in sorted(backends | presets)]


def check_names(source: Source, names: list[Name]) -> Iterator[Problem]:
    for name in names:
        if name.belongs_in(source, names):
            continue
        is_ordinary = name.text in ORDINARY_WORDS
        for offset, literal in source.literals:
            if name.literal.fullmatch(literal) and (
                not is_ordinary or "preset" in "".join(source.statement(offset))
            ):
                yield name.problem(source, offset, f'"{literal}" names')
        if is_ordinary or name.text.partition("_")[0] not in source.code.lower():
            continue
        for found in name.test.finditer(source.code):
            yield name.problem(source, found.start(), f"`{' '.join(found[0].split())}` tests for")


VERDICT = re.compile(r"\bVERDICT_(?!COUNT\b)\w+")
VERDICT_DEFINITIONS = re.compile(
    r"^(?:typedef enum Verdict|Verdict verdict_of\([^)]*\)) \{.*?^\}", re.DOTALL | re.MULTILINE
)


def only_reads_verdict(before: str, after: str) -> bool:
    is_compared = re.search(r"(?:[=!<>]=|[<>]|\bcase)\s*$", before) or re.match(
        r"\s*(?:[=!]=|[<>])", after
    )
    is_index = before.rstrip().endswith("[") and after.lstrip().startswith("]")
    is_listed = re.search(r"\bstatic const Verdict \w+\[\w*\] = \{[^}]*$", before)
    return bool(is_compared or is_index or is_listed)


def check_verdicts(source: Source) -> Iterator[Problem]:
    definitions = (
        VERDICT_DEFINITIONS.finditer(source.code) if source.module == "model/verdict" else ()
    )
    allowed = [range(*found.span()) for found in definitions]
    for found in VERDICT.finditer(source.code):
        before, rest = source.statement(found.start())
        if not any(found.start() in span for span in allowed) and not only_reads_verdict(
            before, rest[len(found[0]) :]
        ):
            yield source.problem(
                found.start(), f"only verdict_of may make {found[0]}; give it an Ending instead"
            )


def main() -> int:
    sources = [Source(path) for path in sorted(DRIVER.rglob("*.[ch]"))]
    if not sources:
        sys.exit(f"{DRIVER}: error: no C files; run this from the root of the project")
    names = find_names()
    problems = list(check_cycles(sources))
    for source in sources:
        problems += [*check_layers(source), *check_names(source, names), *check_verdicts(source)]
    for problem in sorted(set(problems)):
        print(f"{problem.path}:{problem.line}: error: {problem.cause}")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
