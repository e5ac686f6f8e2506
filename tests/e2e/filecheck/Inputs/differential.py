"""Runs seeded cases through gpulit's FileCheck and LLVM's, and compares all that they say.

Cases share a process, each between two CHECK-LABELs: FileCheck goes on at the next label after a
failure, and under -vv it prints the place of every match, capture and miss. So each case is
compared in full, and not by its verdict alone. The nearest miss, which is our own, is left out.

For a longer run than the test's: differential.py build/gpulit /usr/lib/llvm-19/bin/FileCheck
--cases 1000000 --singles 5000 --seed 2
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path

import cases

CASES_PER_PROCESS = 200
ENVIRONMENT = {**os.environ, "FILECHECK_OPTS": "", "LLVM_DISABLE_SYMBOLIZATION": "1"}
NEAREST = re.compile(r"\ninput:[\d:]+ note: possible intended match here\n.*\n.*")
CAPTURES = re.compile(r"(?:\ninput:[\d:]+ note: captured var .*\n.*\n.*){2,}")
DUMPED_CAPTURES = re.compile(r"(?:\n\w+:\w+'\d+ .* captured var .*)+")
VALUE = re.compile(r' equal to ".*')
# Where a line uses a variable and then defines it, LLVM shows the new value as the one used.
REDEFINED = re.compile(
    r'(with "([$\w]+)(?::[^"]*)?") equal to .*(?=(?:\n(?!checks:).*){0,20}?captured var "\2")'
)


@dataclass
class Answer:
    status: int
    text: str


def sort_messages(found: re.Match[str]) -> str:
    return "\ninput:".join(sorted(found[0].split("\ninput:")))


def sort_marks(found: re.Match[str]) -> str:
    return "\n".join(sorted(re.sub(r"'\d+ +", " ", found[0]).split("\n")))


def comparable(text: str) -> str:
    """Without the order of captures, the escapes in values, and our reason for an overflow."""
    text = CAPTURES.sub(sort_messages, NEAREST.sub("", text))
    text = DUMPED_CAPTURES.sub(sort_marks, text)
    text = VALUE.sub(lambda m: m[0].replace("\\", "").replace(" (escaped value)", ""), text)
    text = REDEFINED.sub(r"\1", text)
    return re.sub(r"overflow error \(.*", "overflow error", text)


class Comparison:
    def __init__(self, ours: str, theirs: str, folder: Path) -> None:
        self.commands = [[ours, "filecheck"], [theirs]]
        self.folder = folder
        self.counts: Counter[str] = Counter()

    def ask(self, batch: list[cases.Case], options: list[str], labels: bool) -> list[Answer]:
        checks, lines = [], []
        for number, case in enumerate([*batch, cases.Case([], [])]):
            checks += [f"-LABEL:<{number}>"] * labels + case.checks
            lines += [f"<{number}>"] * labels + case.lines
        (self.folder / "checks").write_text("".join(f"CHECK{check}\n" for check in checks))
        (self.folder / "input").write_bytes("".join(f"{line}\n" for line in lines).encode())
        answers = []
        for command in self.commands:
            words = [*command, "checks", "--input-file=input", *cases.DEFINES, *options]
            # Not a pipe: LLVM writes a few bytes at a time, and each would wake us.
            with tempfile.TemporaryFile() as said:
                status = subprocess.call(words, cwd=self.folder, env=ENVIRONMENT, stderr=said)
                said.seek(0)
                answers.append(Answer(status, said.read().decode("latin-1")))
        return answers

    def disagree(self, options: list[str], ours: Answer, theirs: Answer) -> None:
        self.counts["disagreements"] += 1
        print(f"options: {options}\nstatus: ours {ours.status}, LLVM's {theirs.status}")
        if "--dump-input=never" not in options:
            print((self.folder / "checks").read_text(), (self.folder / "input").read_text(), sep="")
        wanted, got = (comparable(answer.text).splitlines() for answer in (theirs, ours))
        print(*list(unified_diff(wanted, got, "LLVM", "ours", lineterm="", n=6))[:40], sep="\n")

    def messages(self, rng: random.Random, count: int) -> None:
        family = rng.choice(cases.FAMILIES)
        options = [*cases.flags(rng, family), "-vv", "--dump-input=never"]
        self.counts[family.__name__] += count
        self.compare_batch([family(rng) for _ in range(count)], options)

    def compare_batch(self, batch: list[cases.Case], options: list[str]) -> None:
        ours, theirs = self.ask(batch, options, labels=True)
        # Some back-references overflow LLVM's stack. Halving finds the case, and spares the others.
        if theirs.status < 0 <= ours.status:
            if len(batch) == 1:
                self.counts["crashed LLVM"] += 1
                return
            self.compare_batch(batch[: len(batch) // 2], options)
            self.compare_batch(batch[len(batch) // 2 :], options)
            return
        self.counts["matches"] += len(
            re.findall(r"string found.*\n(?!CHECK-LABEL|CHECK-NOT|-implicit)", ours.text)
        )
        self.counts["captured"] += ours.text.count("captured var")
        self.counts["failures"] += ours.text.count(": error: ")
        if (ours.status, comparable(ours.text)) != (theirs.status, comparable(theirs.text)):
            self.disagree(options, ours, theirs)

    def dump(self, rng: random.Random) -> None:
        family = rng.choice([cases.directives, cases.numbers])
        options = [
            *cases.flags(rng, family),
            *rng.choice([[], ["-v"], ["-vv"]]),
            f"--dump-input={rng.choice(['fail', 'always'])}",
            f"--dump-input-context={rng.randint(0, 2)}",
            f"--dump-input-filter={rng.choice(['all', 'error', 'annotation', 'annotation-full'])}",
        ]
        ours, theirs = self.ask([family(rng)], options, labels=rng.random() < 0.5)
        self.counts["dumps"] += 1
        # The nearest miss moves the rest of a dump about.
        same_hints = NEAREST.findall(ours.text) == NEAREST.findall(theirs.text)
        texts = [
            a.text if same_hints else a.text.partition("\nInput file")[0] for a in (ours, theirs)
        ]
        if ours.status != theirs.status or (
            ours.status != 2 and comparable(texts[0]) != comparable(texts[1])
        ):
            self.disagree(options, ours, theirs)

    def syntax(self, rng: random.Random) -> None:
        ours, theirs = self.ask([cases.syntax(rng)], [], labels=False)
        self.counts["syntax"] += 1
        self.counts["malformed"] += ours.status == 2
        # For this one malformed check, LLVM exits with 1.
        if ours.status != (2 if 'missing closing "]"' in theirs.text else theirs.status):
            self.disagree([], ours, theirs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpulit")
    parser.add_argument("filecheck")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=6000, help="that share processes")
    parser.add_argument("--singles", type=int, default=150, help="dumps, and as many syntax cases")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        comparison = Comparison(str(Path(args.gpulit).resolve()), args.filecheck, Path(folder))
        for first in range(0, args.cases, CASES_PER_PROCESS):
            rng = random.Random(f"{args.seed} {first}")
            comparison.messages(rng, min(CASES_PER_PROCESS, args.cases - first))
            if first and first % 100_000 == 0:
                print(f"{first} cases so far", flush=True)
        for number in range(args.singles):
            comparison.dump(random.Random(f"{args.seed} dump {number}"))
            comparison.syntax(random.Random(f"{args.seed} syntax {number}"))
    disagreements = comparison.counts.pop("disagreements", 0)
    print(", ".join(f"{name} {count}" for name, count in sorted(comparison.counts.items())))
    print(f"{args.cases + 2 * args.singles} cases, {disagreements} disagreements")
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main())
