"""Turns a definition's rules into a flat model, or into conditions on one."""

from puzzlec.compiler.lowering.builder import DearRules
from puzzlec.compiler.lowering.conditions import conditions_of
from puzzlec.compiler.lowering.relaxation import Relaxation, relaxed
from puzzlec.compiler.lowering.rules import lower, source_label

__all__ = ["DearRules", "Relaxation", "conditions_of", "lower", "relaxed", "source_label"]
