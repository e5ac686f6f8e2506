"""`gpulit mutate` on small kernels, beside editing the file and running gpulit for each mutant.

It uses CUDA where there is such a device, and else the first OpenCL device. The peer tries a sample
of the mutants, and its times are scaled. Arguments are passed on to `gpulit mutate`.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from timing import CORES, GPULIT, Cost, alternate, measure, report

RATE_TARGET = 100

TEST = """// RUN: %{{launch}}
// BUFFER: in int[1024] = i
// BUFFER: out int[1024]
// LAUNCH: blend(out, in) global=1024 local=256
// EXPECT: out == ((i * {factor} + {n}) ^ {mask}) - i / 3 + (i > 500 ? i % 7 : 2)
{head} {{
    int i = {index};
    int x = in[i];
    int scaled = (x * {factor} + {n}) ^ {mask};
    int extra = x > 500 ? x % 7 : 2;
    out[i] = scaled - x / 3 + extra;
}}
"""


@dataclass(frozen=True)
class Api:
    name: str
    suffix: str
    head: str
    index: str
    tests: int
    rounds: int


CUDA = Api(
    "cuda",
    ".cu",
    "__global__ void blend(int *out, const int *in)",
    "blockIdx.x * blockDim.x + threadIdx.x",
    tests=4 * CORES,
    rounds=3,
)
OPENCL = Api(
    "opencl",
    ".cl",
    "kernel void blend(global int *out, global const int *in)",
    "get_global_id(0)",
    tests=1,
    rounds=1,
)


def write_suite(folder: Path, api: Api, files: dict[str, str]) -> None:
    folder.mkdir()
    (folder / "lit.yml").write_text(f"name: bench\nuse: [{api.name}]\nsuffixes: [{api.suffix}]\n")
    for name, text in files.items():
        (folder / name).write_text(text)


def source(api: Api, n: int) -> str:
    values = {"n": n + 2, "factor": 3 + n % 97, "mask": (n + 1) * 7919 % 65536}
    return TEST.format(head=api.head, index=api.index, **values)


def edited(text: str, mutant: dict[str, Any]) -> str:
    lines = text.splitlines(keepends=True)
    at = sum(map(len, lines[: mutant["line"] - 1])) + mutant["column"] - 1
    return text[:at] + str(mutant["to"]) + text[at + len(mutant["from"]) :]


class Bench:
    def __init__(self, folder: Path, api: Api) -> None:
        self.folder, self.api = folder, api
        self.files = {f"blend-{n}{api.suffix}": source(api, n) for n in range(api.tests)}
        self.mutants: list[dict[str, Any]] = []
        self.disagreements = 0
        write_suite(folder / "suite", api, self.files)

    def empty_caches(self) -> dict[str, str]:
        place = tempfile.mkdtemp(dir=self.folder)
        return {"GPULIT_CACHE_DIR": f"{place}/gpulit", "POCL_CACHE_DIR": f"{place}/pocl"}

    def mutate(self) -> Cost:
        results = self.folder / "results.json"
        command = [GPULIT, "mutate", "-q", "--device", f"{self.api.name}:0", "-o", str(results)]
        cost = measure([*command, *sys.argv[1:], self.folder / "suite"], self.empty_caches())
        self.mutants = json.loads(results.read_text())["mutants"]
        return cost

    def edit_and_run(self, at_once: int) -> Cost:
        """Those that run at once each have a copy of the suite."""
        step = max(1, len(self.mutants) // max(8, 2 * at_once))
        sample, caches = self.mutants[::step], self.empty_caches()
        copies = Path(tempfile.mkdtemp(dir=self.folder))

        def run(number: int) -> bool:
            mutant, suite = sample[number], copies / str(number)
            name = Path(mutant["file"]).name
            write_suite(suite, self.api, {name: edited(self.files[name], mutant)})
            command = [GPULIT, "-q", "--device", f"{self.api.name}:0", str(suite)]
            passes = mutant["outcome"] in ("survived", "identical")
            done = subprocess.run(
                command, env=os.environ | caches, capture_output=True, check=False
            )
            return done.returncode == (0 if passes else 1)

        start = time.perf_counter()
        with ThreadPoolExecutor(at_once) as pool:
            self.disagreements += list(pool.map(run, range(len(sample)))).count(False)
        return Cost((time.perf_counter() - start) * len(self.mutants) / len(sample), 0)


def compare(folder: Path, api: Api, device: str) -> None:
    bench = Bench(folder, api)
    ours, in_turn, at_once = alternate(
        [bench.mutate, lambda: bench.edit_and_run(1), lambda: bench.edit_and_run(CORES)], api.rounds
    )
    count = len(bench.mutants)
    killed = sum(mutant["outcome"] == "killed" for mutant in bench.mutants)
    print(f"{count} mutants of {api.tests} tests on {device} with {CORES} cores; {killed} killed")
    target = f" (target {RATE_TARGET} with 16 cores)" if api is CUDA else ""
    print(f"{count / ours.seconds:.4g} mutants a second{target}")
    report("one edit at a time", ours.seconds, "a run for each", in_turn.seconds, 5)
    report(f"{CORES} copies at once", ours.seconds, "a run for each", at_once.seconds, 5)
    if bench.disagreements:
        sys.exit(f"{bench.disagreements} edited files did not end as their mutants did")


def main() -> None:
    for api in (CUDA, OPENCL):
        command = [GPULIT, "devices", "--json", "--device", f"{api.name}:0"]
        listing = subprocess.run(command, capture_output=True, check=False)
        if not listing.returncode:
            with tempfile.TemporaryDirectory() as folder:
                compare(Path(folder), api, json.loads(listing.stdout)["devices"][0]["name"])
            return
    print("skipped: it needs a CUDA or an OpenCL device")


if __name__ == "__main__":
    main()
