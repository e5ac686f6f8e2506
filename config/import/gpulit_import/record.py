"""What a suite's settings depend on. driver/suite/answers.c asks the same questions at each run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from .text import Keys, Place

# Gives the entry for the lock file. It is called last, when a command's answer is complete.
Answer = Callable[[Place], Keys]


@dataclass
class Record:
    files: dict[str, str] = field(default_factory=dict)  # the digest of each, or "absent"
    answers: list[Answer] = field(default_factory=list)  # in the order asked
    parameters: set[str] = field(default_factory=set)
    unrepeatable: str = ""  # what it did that a run cannot repeat without Python


class Recorder:
    """Holds the record of the suite that is being evaluated."""

    def __init__(self) -> None:
        self.record = Record()

    def give_up(self, what: str) -> None:
        self.record.unrepeatable = self.record.unrepeatable or what
