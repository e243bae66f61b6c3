"""The files that editors load, with the names of grids and built-ins filled in."""

from __future__ import annotations

import json
from importlib.resources import files

from puzzlec.compiler.evaluation import builtins
from puzzlec.compiler.space.grids import GRIDS

_TRUTH_VALUES = {"True", "False", "true", "false"}  # these have a pattern of their own


def _read(name: str) -> str:
    return files("puzzlec.grammar").joinpath(name).read_text(encoding="utf-8")


def yaml_schema() -> str:
    schema = json.loads(_read("yaml/puzzle.schema.json"))
    schema["properties"]["grid"]["examples"] = list(GRIDS)
    return json.dumps(schema, indent=2) + "\n"


def textmate_grammar() -> str:
    text = _read("language/puzzle.tmLanguage.json")
    text = text.replace("BUILT_IN_FUNCTIONS", "|".join(sorted(builtins.functions())))
    return text.replace("BUILT_IN_VALUES", "|".join(sorted(builtins.VALUES.keys() - _TRUTH_VALUES)))
