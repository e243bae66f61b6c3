"""Prints solutions as they come, as drawings or inside one JSON object."""

from __future__ import annotations

import json
import os
import sys

from puzzlec.cli.runs import Report
from puzzlec.solution import Solution


class Listing:
    def __init__(self, as_json: bool, numbered: bool) -> None:
        self.as_json, self.numbered = as_json, numbered
        self.colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        self.count = 0
        self.last: Solution | None = None

    def add(self, solution: Solution, unlike: Solution | None = None) -> None:
        if self.as_json:
            text = (", " if self.count else '{"solutions": [') + json.dumps(solution.as_json())
        else:
            title = "\n" * bool(self.count) + f"Solution {self.count + 1}\n" * self.numbered
            text = f"{title}{solution.text(self.colour, unlike)}\n"
        self.count, self.last = self.count + 1, solution
        sys.stdout.write(text)

    def end(self, report: Report, *lines: str) -> None:
        if self.as_json:
            opening = "" if self.count else '{"solutions": ['
            sys.stdout.write(f"{opening}], {json.dumps(report)[1:]}\n")
        elif lines:
            sys.stdout.write("\n" * bool(self.count) + "\n".join(lines) + "\n")
