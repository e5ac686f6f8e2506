"""Tells the calls that a configuration makes from those of Python and of this package."""

from __future__ import annotations

import os
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

LIBRARY = os.path.dirname(os.__file__) + "/"
INSTALLED = tuple({sysconfig.get_path(name) + "/" for name in ("purelib", "platlib")})
# These modules read files and variables for their own use, so their reads are not recorded.
SELF_SERVING = set(
    [
        "importlib",
        "_frozen_importlib",
        "_frozen_importlib_external",
        "zipimport",
        "linecache",
        "traceback",
        "inspect",
        "warnings",
        "site",
        "sysconfig",
        "tempfile",
        "gettext",
        "locale",
        "subprocess",
    ]
)


def is_installed(path: str) -> bool:
    """Whether a module is Python's, lit's or a package's, and so is no part of the suite."""
    lit = getattr(sys.modules.get("lit"), "__file__", None)
    starts = (LIBRARY, *INSTALLED, *([os.path.dirname(lit) + "/"] if lit else []))
    return path.startswith(starts) or "/site-packages/" in path or "/dist-packages/" in path


def is_standard(path: str) -> bool:
    return path.startswith("<") or (path.startswith(LIBRARY) and "-packages/" not in path)


class Callers:
    def __init__(self) -> None:
        self.evaluating = False

    @contextmanager
    def set(self, evaluating: bool) -> Iterator[None]:
        before, self.evaluating = self.evaluating, evaluating
        try:
            yield
        finally:
            self.evaluating = before

    def is_importing_for_suite(self) -> bool:
        """Whether a file of the suite asked for the module that Python is looking for."""
        frame: Any = sys._getframe(2) if self.evaluating else None
        while frame and "importlib" in str(frame.f_globals.get("__name__")):
            frame = frame.f_back
        path = frame.f_code.co_filename if frame else "<>"
        return not is_standard(path) and not is_installed(path)

    def asker(self) -> Any:
        """The nearest caller outside Python's library, or None if the call is not recorded."""
        frame: Any = sys._getframe(1) if self.evaluating else None
        while frame and is_standard(frame.f_code.co_filename):
            if str(frame.f_globals.get("__name__")).partition(".")[0] in SELF_SERVING:
                return None
            if frame.f_code.co_filename == "<string>":
                break
            frame = frame.f_back
        return frame
