"""Changes one input at a time between the sittings of a run, and sees which tests start again.

The arguments are gpulit, and the groups of checks to make.
"""

import json
import os
import shutil
import struct
import subprocess
import sys
import time
from pathlib import Path

GPULIT = sys.argv[1]
os.environ["GPULIT_CACHE_DIR"] = str(Path("cache").absolute())


class Run:
    """A run that never ends: its report cannot be written, so its journal is kept."""

    def __init__(self, name: str, files: dict[str, str | bytes], *options: str) -> None:
        self.folder = Path(name).absolute()
        self.options = options
        self.env = dict(os.environ)
        self.said = ""
        for path, text in files.items():
            self.write(path, text)
        self.all = self.resume()

    def write(self, name: str, text: str | bytes) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        if path.read_bytes().startswith(b"#!"):
            path.chmod(0o755)

    def edit(self, name: str, old: str, new: str) -> None:
        """Keeps the file's time, so that only its bytes tell."""
        path = self.folder / name
        before, text = path.stat(), path.read_text()
        assert old in text
        path.write_text(text.replace(old, new))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def journal(self) -> Path:
        (path,) = self.folder.glob(".gpulit/*.jsonl")
        return path

    def lines(self) -> list[str]:
        return self.journal().read_text().splitlines()

    def resume(self) -> set[str]:
        """Gives the tests that started, without their suffixes."""
        command = [GPULIT, "--resume", "-v", "-j1", "-o/dev/full", *self.options, str(self.folder)]
        ran = subprocess.run(command, env=self.env, capture_output=True, text=True, check=False)
        self.said = ran.stderr
        self.output = ran.stdout + ran.stderr
        started: set[str] = set()
        for event in (json.loads(line) for line in self.lines() if line.startswith("{")):
            if "began" in event:
                started.clear()
            if "start" in event:
                file, _, case = event["start"].partition(" :: ")[2].rpartition("/")
                started.add(case if Path(file).suffix else Path(case).stem)
        return started

    def passes(self) -> None:
        assert all(f"{code}:" not in self.output for code in ["FAIL", "UNRESOLVED"]), self.output

    def expect(self, tests: str | set[str], cause: str = "") -> None:
        started = self.resume()
        wanted = set(tests.split()) if isinstance(tests, str) else tests
        assert started == wanted, (self.folder.name, started, wanted, self.output)
        assert cause in self.said, (cause, self.said)

    def change(self, name: str, tests: str, old: str = "1", new: str = "2") -> None:
        self.edit(name, old, new)
        self.expect(tests, f"{self.folder / name} has changed")


def builtins_and_programs() -> None:
    data = ["checks", "left", "input", "catted", "word", "argument", "quoted", "folder/x"]
    run = Run(
        "plain",
        {
            "lit.yml": "suffixes: [.t]\npath: [early, bin]\n",
            **dict.fromkeys([*data, "right", "other/x", "many/a.txt"], "CHECK: 1\n"),
            "bin/tool": "#!/bin/sh\nexit 0 # 1\n",
            "large": "1" * (1 << 21),
            "filecheck.t": "RUN: echo 1 2 | FileCheck %S/checks\n",
            "diff.t": "RUN: diff %S/left %S/right\n",
            "folders.t": "RUN: diff -r %S/folder %S/other\n",
            "redirect.t": "RUN: count 1 < %S/input\n",
            "cat.t": "RUN: cat %S/catted %S/large\n",
            "readfile.t": "RUN: echo %{readfile:%S/word}\n",
            "glob.t": "RUN: cat %S/many/*.txt\n",
            "program.t": "RUN: tool\n",
            "argument.t": "RUN: cp %S/argument %t && sh -c 'cat \"%S/quoted\"'\n",
            "own.t": "RUN: date +%%N > %t && cat %t && sh -c 'echo >> %S/log' && rm %t\n",
            "text.t": "RUN: grep -c 1 %s\n",
        },
    )
    run.passes()
    run.expect("", f"kept {len(run.all)} earlier results, and dropped 0\n")
    for path in run.folder.rglob("*"):
        if path.is_file() and path.name != "large":
            path.touch()
    shutil.rmtree(run.folder / "Output")
    run.expect("")
    tests = ["filecheck", "diff", "redirect", "cat", "readfile", "argument", "argument", "folders"]
    for name, test in zip(data, tests, strict=True):
        run.change(name, test)
    run.change("large", "cat")
    run.change("bin/tool", "program")
    for name, test in {"early/tool": "program", "other/y": "folders", "many/b.txt": "glob"}.items():
        run.write(name, "#!/bin/sh\n")
        run.expect(test)
    (run.folder / "catted").unlink()
    run.edit("text.t", "1", "2")
    run.expect("cat text", "dropped 2\n  1 since ")
    assert "\n  1 since the test's own file has changed" in run.said
    run.write("catted", "")
    run.expect("cat")


def arguments(name: str, config: str) -> None:
    data = ["bare", "moved/data", "copied/deep/x", "given", "exported", "option", "joined/x"]
    tests = {
        "bare": "wc bare",
        "moved": "pushd %S/moved && wc data && popd",
        "copied": "rm -rf %t && cp -r %S/copied %t",
        "given": "env DATA=%S/given sh -c 'cat \"$DATA\"'",
        "exported": "export DATA=exported && sh -c 'cat \"$DATA\"'",
        "option": "grep -c --file=option %s",
        "joined": "sh -c : -Ijoined / //",
    }
    files: dict[str, str | bytes] = {
        "lit.yml": f"suffixes: [.t]\n{config}",
        **dict.fromkeys([*data, "moved/unused"], "-\n1\n"),
        **{f"{test}.t": f"RUN: {line}\n" for test, line in tests.items()},
        "whole.t": "RUN: ls %S\n",
    }
    run = Run(name, files, f"--xunit-xml-output={name}/report.xml")
    run.passes()
    run.write("Output/other", "")
    run.expect("")
    for path, test in zip(data, tests, strict=True):
        run.edit(path, "1", "2")
        run.expect(f"{test} whole")
    run.edit("moved/unused", "1", "2")
    run.expect("whole", f"1 since {run.folder} has changed")
    (run.folder / "copied/deep/loop").symlink_to("..")
    run.expect("copied whole")
    run.expect("")


def large_folder() -> None:
    run = Run("large", {"lit.yml": "suffixes: [.t]\n", "a.t": "RUN: ls many\n", "many/0": ""})
    for number in range(10000):
        os.link(run.folder / "many/0", run.folder / f"many/x{number}")
    run.expect("a")
    run.expect("a", "many has too many files to compare")
    shutil.rmtree(run.folder / "many")


def compilers(name: str, config: str, *options: str) -> None:
    build = "RUN: gcc -I%S/early -I%S/late %S/main.c -L%S -lpart -o %t"
    files: dict[str, str | bytes] = {
        "lit.yml": f"suffixes: [.t]\ncached_programs: [gcc]\n{config}",
        "main.c": '#include "outer.h"\nint main(void) { return VALUE - 1; }\n',
        "outer.h": "#include <inner.h>\n",
        "late/inner.h": "#define VALUE 1\n",
        "libpart.a": "/* A linker script: 1 */\n",
        "broken.c": '#include "broken.h"\n',
        "broken.h": "#error 1\n",
        "built.t": f"{build}\nRUN: %t\n",
        "refused.t": "RUN: not gcc -c %S/broken.c -o %t\n",
    }
    run = Run(name, files, *options)
    run.passes()
    # The second time, what is cached comes from there.
    run.journal().unlink()
    run.expect(run.all)
    run.expect("")
    run.change("late/inner.h", "built")
    assert "FAIL: " in run.output
    run.change("broken.h", "refused")
    run.change("libpart.a", "built")
    run.write("early/inner.h", "#define VALUE 1\n")
    run.expect("built", f"{run.folder}/early")
    run.passes()


def commands() -> None:
    builtins_and_programs()
    arguments("named", "")
    arguments("named-to-bash", "shell: bash\n")
    large_folder()
    compilers("cached", "")
    compilers("uncached", "", "--no-cache")
    compilers("bash", "shell: bash\n")


def configuration() -> None:
    run = Run(
        "settings",
        {
            "lit.yml": "suffixes: [.t]\nuse: [./more.yml]\npass_environment: [MODE*, SLURM_*]\n"
            "timeout: ${env.LIMIT:-100}\ntools: {helper: {required: false, in: bin}}\n"
            "features: {found: {exists: found}, probed: {command: test -e probed}}\n",
            "more.yml": "retries: 1\n",
            "sub/lit.local.yml": "retries: 1\n",
            "top.t": "RUN: true\n",
            "sub/inner.t": "RUN: true\n",
            "sub/z.t": "RUN: true %if probed %{ again %}\n",
            "new/last.t": "RUN: true\n",
        },
        "--order=lexical",
    )
    run.passes()
    run.write("probed", "")
    assert "z" in run.resume() and "the feature probed has changed" in run.said
    run.change("sub/lit.local.yml", "inner z")
    run.change("more.yml", "top inner z last")
    run.write("new/lit.local.yml", "retries: 3\n")
    run.expect("last", "1 since the configuration has changed")
    run.env |= {"SSH_AUTH_SOCK": "/another/login", "SLURM_JOB_ID": "2", "UNPASSED": "1"}
    run.expect("")
    for name, value, cause in [
        ("MODE", "a", "the set of environment variables"),
        ("MODE", "secret", "the variable MODE"),
        ("LIMIT", "200", "the configuration"),
    ]:
        run.env[name] = value
        run.expect(run.all, f"4 since {cause} has changed")
    assert "secret" not in run.journal().read_text()
    run.write("found", "")
    run.expect(run.all, "the set of features has changed")
    run.write("bin/helper", "#!/bin/sh\n")
    run.expect(run.all, "the configuration has changed")


def retries() -> None:
    files: dict[str, str | bytes] = {
        "lit.yml": "suffixes: [.t]\n",
        "steady.t": "RUN: true\n",
        "flaky.t": "RUN: rm %t || not touch %t\n",
    }
    run = Run("retries", files, "--max-retries-per-test=1")
    run.expect("")
    assert "FLAKYPASS: " in run.output
    run.options = ()
    run.expect("flaky", "--max-retries-per-test has changed")


def journals() -> None:
    files: dict[str, str | bytes] = {
        "lit.yml": "suffixes: [.t]\n",
        "large": "1" * (1 << 21),
        "used.h": "1\n",
        **{f"{name}.t": "RUN: cat %S/large > %t\n" for name in "ab"},
        "c.t": 'RUN: true\n#include "used.h"\n',
    }
    run = Run("journal", files)
    assert run.journal().read_text().count('/large","uses"') == 1

    # A large file goes by its times. Its copy on another machine has only one of them in common.
    run.journal().write_text(run.journal().read_text().replace('"host":"', '"host":"other-'))
    run.edit("large", "1", "1")
    run.expect("")
    (run.folder / "large").touch()
    run.expect("a b")

    lost = ["x" * len(line) if '/large","uses"' in line else line for line in run.lines()]
    run.journal().write_text("\n".join([*lost, ""]))
    run.expect("a b", "2 since the journal has lost what the test used")
    run.expect("")

    # The first release recorded no inputs. Times then tell of those that the test leads to.
    def as_first_release() -> None:
        events = [json.loads(line) for line in run.lines() if line.startswith("{")]
        for event in events:
            event.pop("rests_on", None)
            event.pop("host", None)
            event.get("result", {}).pop("text_hash", None)
        old = [json.dumps(e, separators=(",", ":")) for e in events if "premises" not in e]
        run.journal().write_text("\n".join([*old, ""]))

    for name, tests in {"": "", "a.t": "a", "used.h": "c", "lit.yml": "a b c"}.items():
        as_first_release()
        os.utime(run.folder / name, (time.time(), time.time()))
        run.expect(tests, "" if name else "an older gpulit made 3 of those kept")


def npy(value: int) -> bytes:
    head = b"{'descr': '<i4', 'fortran_order': False, 'shape': (1,), }".ljust(117) + b"\n"
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(head)) + head + struct.pack("<i", value)


def kernels() -> None:
    Path("libraries").mkdir()
    os.environ["LD_LIBRARY_PATH"] = str(Path("libraries").absolute())
    os.environ["POCL_CACHE_DIR"] = str(Path("pocl").absolute())
    os.environ["OCL_ICD_VENDORS"] = "/etc/OpenCL/vendors/pocl.icd"
    script = "// BUFFER: y int[1]\n// LAUNCH: k(y) global=1\n// EXPECT: y == 1\n"
    kernel = "kernel void k(global int *y) { *y = VALUE; }\n"
    files: dict[str, str | bytes] = {
        "lit.yml": "use: [opencl]\nexcludes: [src]\n",
        **dict.fromkeys(["direct.h", "wrapped.h", "src/named.h"], "#define VALUE 1\n"),
        "refused.h": "#error 1\n",
        "src/k.cl": f'#include "named.h"\n{kernel}// 1\n',
        "y.npy": npy(1),
        "direct.cl": f'// RUN: %{{launch}}\n{script}#include "direct.h"\n{kernel}',
        "wrapped.cl": f'// RUN: nice %{{launch}}\n{script}#include "wrapped.h"\n{kernel}',
        "refused.cl": f'// RUN: not %{{launch}}\n{script}#include "refused.h"\n',
        "named.cl": '// RUN: %{launch}\n// SOURCE: "src/k.cl"\n'
        + script.replace("== 1", '== file("y.npy")'),
    }
    run = Run("kernels", files)
    run.passes()
    # These results rest on hits in the cache, and later ones on builds with no cache.
    run.journal().unlink()
    run.expect(run.all)
    run.options = ("--no-cache",)
    run.expect("")
    for test in ["direct", "wrapped", "refused"]:
        run.change(f"{test}.h", test)
    run.change("src/k.cl", "named")
    run.change("src/named.h", "named")
    run.write("y.npy", npy(2))
    run.expect("named", "y.npy has changed")
    run.write("refused.h", '#define HEADER "absent.h"\n#include HEADER\n')
    run.expect("refused")
    run.expect("refused", "1 since the headers of its kernel cannot be followed")
    # A folder of LD_LIBRARY_PATH stands for a driver that could be put there.
    Path("libraries/new").touch()
    run.expect(run.all, "libraries has changed")


def cuda() -> None:
    script = "// RUN: %{launch}\n// LAUNCH: say(1) global=1\n// EXPECT: runs\n"
    kernel = "__global__ void say(int) {}\n"
    files: dict[str, str | bytes] = {
        "lit.yml": "use: [cuda]\n",
        **dict.fromkeys(["nvrtc.h", "nvcc.h"], "// 1\n"),
        "nvrtc.cu": f'{script}#include "nvrtc.h"\n{kernel}',
        "nvcc.cu": f'{script}// COMPILER: nvcc\n#define OWN "nvcc.h"\n#include OWN\n{kernel}',
    }
    run = Run("cuda", files)
    run.passes()
    run.journal().unlink()
    run.expect(run.all)
    run.options = ("--no-cache",)
    run.expect("")
    assert "/cicc" in run.journal().read_text() and "/libnvrtc" in run.journal().read_text()
    # The first change is to results that rest on hits in the cache, and the second to the others.
    for old, new in ["12", "23"]:
        run.change("nvrtc.h", "nvrtc", old, new)
        run.change("nvcc.h", "nvcc", old, new)
    run.expect("")


def cases() -> None:
    files: dict[str, str | bytes] = {
        "lit.yml": "suffixes: [.cpp]\nframework: gtest\ncached_programs: [g++]\n",
        "value.h": "#define VALUE 1\n",
        "both.cpp": "// RUN: g++ %s -o %t -lgtest -lgtest_main\n// RUN: %t %{case}\n"
        '#include <gtest/gtest.h>\n#include "value.h"\n'
        "TEST(S, a) { EXPECT_EQ(VALUE, 1); }\nTEST(S, b) {}\n",
    }
    run = Run("cases", files)
    run.passes()
    assert run.all == {"both", "S.a", "S.b"}, run.all
    run.expect("both")
    run.change("value.h", "both S.a S.b")
    assert "FAIL: " in run.output


GROUPS = [commands, configuration, retries, journals, kernels, cuda, cases]
for wanted_group in sys.argv[2:]:
    {group.__name__: group for group in GROUPS}[wanted_group]()
