"""Compiles the kernels to one object file of C functions."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
import numba

from puzzlec.backends.cover.native.kernels import (
    layers,
    partitions,
    position,
    probe,
    shave,
    states,
    walk,
)
from puzzlec.backends.cover.native.kernels.primitives import (
    WORDS,
    as_job,
    as_layer,
    as_partition_layer,
    as_state_table,
)
from puzzlec.backends.cover.native.loader import store, target_machine

ENTRIES: dict[str, tuple[Callable[[Any], int], Callable[[Any], Any]]] = {
    "position": (position.replay, as_job),
    "walk": (walk.walk, as_job),
    "probe": (probe.probe, as_job),
    "shave": (shave.shave, as_job),
    "advance_layer": (layers.advance_layer, as_layer),
    "advance_partitions": (partitions.advance_partitions, as_partition_layer),
    "index_targets": (states.index_targets, as_state_table),
}


def _module(name: str, kernel: Callable[[Any], int], view: Callable[[Any], Any]) -> Any:
    entry = numba.cfunc(numba.int64(WORDS), _nrt=False)(lambda record: kernel(view(record)))
    module = llvm.parse_assembly(entry.inspect_llvm())
    module.get_function(entry.native_name).name = f"puzzlec_{name}"
    return module


def build() -> bytes:
    assert sys.byteorder == "little", "the scan reads the bytes of a word in this order"
    module, *others = (_module(name, *entry) for name, entry in ENTRIES.items())
    for other in others:
        module.link_in(other)
    # With the rest private, the optimiser sees that nothing raises and drops all calls to Python.
    for symbol in [*module.functions, *module.global_variables]:
        if not symbol.is_declaration and not symbol.name.startswith("puzzlec_"):
            symbol.linkage = "internal"
    machine = target_machine()
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    # The loops are so short that the set-up of a transformed one costs more than it saves.
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_unrolling = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    needed = [function.name for function in module.functions if function.is_declaration]
    assert all(name.startswith("llvm.") for name in needed), needed
    return bytes(machine.emit_object(module))


def build_and_store() -> bytes:
    code = build()
    store(code)  # here, as the caller may have finished by other means and gone
    return code
