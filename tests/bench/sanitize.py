"""100 small tests under --sanitize=race, beside a sanitizer process for each test.

The peer is the same suite with the tool in front of %{launch}. It uses CUDA where there is a GPU
and compute-sanitizer, and Oclgrind where that is installed.
"""

import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rows import find_device
from timing import GPULIT, alternate, measure, report

TESTS = 100
SCRIPT = """\
// BUFFER: x int[64] = i
// BUFFER: y int[64]
// LAUNCH: reverse(y, x) global=64 local=64
// EXPECT: y == 63 - i + NUMBER
"""


class Tool(NamedTuple):
    backend: str
    suffix: str
    command: str
    kernel: str
    barrier: str


TOOLS = [
    Tool(
        "cuda",
        ".cu",
        "compute-sanitizer --tool racecheck --error-exitcode 1",
        "__global__ void reverse(int *y, const int *x) {\n"
        "    __shared__ int tile[64];\n"
        "    tile[threadIdx.x] = x[threadIdx.x] + NUMBER;\n"
        "    BARRIER\n"
        "    y[threadIdx.x] = tile[63 - threadIdx.x];\n"
        "}\n",
        "__syncthreads();",
    ),
    Tool(
        "opencl",
        ".cl",
        "oclgrind --data-races",
        "kernel void reverse(global int *y, global const int *x) {\n"
        "    local int tile[64];\n"
        "    tile[get_local_id(0)] = x[get_local_id(0)] + NUMBER;\n"
        "    BARRIER\n"
        "    y[get_local_id(0)] = tile[63 - get_local_id(0)];\n"
        "}\n",
        "barrier(CLK_LOCAL_MEM_FENCE);",
    ),
]


def write_suite(folder: Path, tool: Tool, run: str, count: int, barrier: str) -> Path:
    folder.mkdir()
    (folder / "lit.yml").write_text(f'use: [{tool.backend}]\nrun: ["{run}"]\n')
    for number in range(count):
        text = (SCRIPT + tool.kernel).replace("NUMBER", str(number)).replace("BARRIER", barrier)
        (folder / f"{number}{tool.suffix}").write_text(text)
    return folder


def compare(tool: Tool, folder: Path) -> None:
    wrapped = f"{tool.command} %{{launch}}"
    env = {"GPULIT_CACHE_DIR": str(folder / "cache")}
    ours = [GPULIT, "--device", f"{tool.backend}:0", "--sanitize=race"]
    measure([*ours, write_suite(folder / "racy", tool, "%{launch}", 1, "")], env, statuses=[1])
    warm = write_suite(folder / "warm", tool, "%{launch}", TESTS, tool.barrier)
    each = write_suite(folder / "each", tool, wrapped, TESTS, tool.barrier)
    peer = measure([*ours[:-1], each], env)
    cold = measure([*ours, warm], env)
    (rerun,) = alternate([partial(measure, [*ours, warm], env)], 3)
    name = f"a process of {tool.command.split()[0]} for each"
    report(f"{TESTS} small tests, empty cache", cold.seconds, name, peer.seconds, 5)
    report(f"{TESTS} small tests, rerun", rerun.seconds, name, peer.seconds, 5)


def main() -> int:
    for tool in TOOLS:
        program = tool.command.split()[0]
        if not shutil.which(program) or not find_device(GPULIT, f"{tool.backend}:0"):
            print(f"left out: it needs {program} and a device of {tool.backend}")
            continue
        with tempfile.TemporaryDirectory() as folder:
            compare(tool, Path(folder))
    return 0


if __name__ == "__main__":
    sys.exit(main())
