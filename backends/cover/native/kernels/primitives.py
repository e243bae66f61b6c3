"""What the kernels need beyond Numba: records, pointer sums, bit counts and vectors of words.

The vectors are LLVM's portable ones, which it splits to suit the processor.
"""

from __future__ import annotations

import ctypes
import inspect
import operator
from collections.abc import Callable
from typing import Any, Protocol, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from puzzlec.backends.cover.native.loader import processor
from puzzlec.backends.cover.native.records import (
    Frame,
    Job,
    Layer,
    Level,
    PartitionLayer,
    Record,
    StateTable,
    Words,
)

# Words in a vector. With more than a register holds, the scan runs out of registers.
LANES = 8 if "+avx512f" in processor()[2] else 4

F = TypeVar("F", bound=Callable[..., Any])
R = TypeVar("R", bound=Record)

_OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
}


def kernel(function: F) -> F:
    """Compiles a function once, for the types that it is annotated with."""
    return _compiled(function, forceinline=False)


def inlined(function: F) -> F:
    """A kernel that is copied into its callers, where constant arguments unroll its loops."""
    return _compiled(function, forceinline=True)


def _compiled(function: F, forceinline: bool) -> F:
    parameters = inspect.signature(function).parameters.values()
    signature = tuple(_TYPES[parameter.annotation] for parameter in parameters)
    return cast(F, numba.njit(signature, forceinline=forceinline, **_OPTIONS)(function))


class Lanes(Protocol):
    """A vector of LANES words."""

    def __and__(self, other: Lanes) -> Lanes: ...
    def __or__(self, other: Lanes) -> Lanes: ...
    def __xor__(self, other: Lanes) -> Lanes: ...
    def __add__(self, other: Lanes) -> Lanes: ...
    def __lshift__(self, other: Lanes) -> Lanes: ...


_WORD, _HALF, _BYTE, _BIT = map(ir.IntType, (64, 32, 8, 1))
_VECTOR = ir.VectorType(_WORD, LANES)
_LanesType = type("LanesType", (types.Type,), {})
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))

WORDS = types.CPointer(types.int64)
_TYPES = {
    "None": types.void,
    "bool": types.boolean,
    "int": types.int64,
    "float": types.float64,
    "Words": WORDS,
    "Reals": types.CPointer(types.float64),
    "Lanes": _LanesType("Lanes"),
}


def _instruction(result: str, *parameters: str) -> Callable[[Callable[..., Any]], Any]:
    """Makes a Numba function of `emit(builder, *values)`."""
    signature = _TYPES[result](*(_TYPES[name] for name in parameters))

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            value = emit(builder, *values)
            return context.get_dummy_value() if result == "None" else value

        typers: list[Callable[..., Any]] = [
            lambda context, a: (signature, generate),
            lambda context, a, b: (signature, generate),
            lambda context, a, b, c: (signature, generate),
        ]
        return intrinsic(typers[len(parameters) - 1])

    return define


def _operator(symbol: Any, left: str, right: str, emit: Callable[..., Any]) -> None:
    def typer(a: Any, b: Any) -> Any:
        return a if (a, types.unliteral(b)) == (_TYPES[left], _TYPES[right]) else None

    type_callable(symbol)(lambda context: typer)
    lower_builtin(symbol, _TYPES[left], _TYPES[right])(
        lambda context, builder, _, values: emit(builder, *values)
    )


def _view(cls: type[R]) -> Callable[[Words], R]:
    """A function that treats a pointer as a record."""
    fields = [
        (name, {"type": _TYPES[kind], "offset": getattr(cls, name).offset, "alignment": 8})
        for base in reversed(cls.__mro__)
        for name, kind in inspect.get_annotations(base).items()
    ]
    # Numba's records want a NumPy type, which pointer fields do not have. Any of the size will do.
    stand_in = {
        "dtype": np.dtype((np.void, ctypes.sizeof(cls))),
        "mangling_args": (cls.__name__, ()),
    }
    kind = type(cls.__name__, (types.Record,), stand_in)(fields, ctypes.sizeof(cls), aligned=True)
    register_model(type(kind))(models.RecordModel)
    _TYPES[cls.__name__] = kind
    return _cast("Words", cls)


def _cast(source: str, cls: type[R]) -> Callable[[Any], R]:
    pointer = ir.ArrayType(ir.IntType(8), ctypes.sizeof(cls)).as_pointer()
    view = _instruction(cls.__name__, source)(lambda builder, at: builder.bitcast(at, pointer))
    return cast(Callable[[Any], R], view)


def _llvm(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(get_or_insert_function(builder.module, kind, f"llvm.{name}"), values)


as_job, as_frame, as_level, as_layer = _view(Job), _view(Frame), _view(Level), _view(Layer)
as_state_table, as_partition_layer = _view(StateTable), _view(PartitionLayer)
# Numba does not know that a record is also its base.
table_of_layer = _cast("Layer", StateTable)
table_of_partition_layer = _cast("PartitionLayer", StateTable)

_operator(operator.add, "Words", "int", lambda builder, at, offset: builder.gep(at, [offset]))
_operator(operator.and_, "Lanes", "Lanes", ir.IRBuilder.and_)
_operator(operator.or_, "Lanes", "Lanes", ir.IRBuilder.or_)
_operator(operator.xor, "Lanes", "Lanes", ir.IRBuilder.xor)
_operator(operator.add, "Lanes", "Lanes", ir.IRBuilder.add)
_operator(operator.lshift, "Lanes", "Lanes", ir.IRBuilder.shl)

popcount: Callable[[int], int] = _instruction("int", "int")(ir.IRBuilder.ctpop)
lowest_bit: Callable[[int], int] = _instruction("int", "int")(
    lambda builder, word: builder.cttz(word, _BIT(0))
)
highest_bit: Callable[[int], int] = _instruction("int", "int")(
    lambda builder, word: builder.sub(_WORD(63), builder.ctlz(word, _BIT(0)))
)
shift_down: Callable[[int, int], int] = _instruction("int", "int", "int")(ir.IRBuilder.lshr)
load_half: Callable[[Words, int], int] = _instruction("int", "Words", "int")(
    lambda builder, at, index: builder.zext(builder.load(_piece(builder, at, index, _HALF)), _WORD)
)
load_byte: Callable[[Words, int], int] = _instruction("int", "Words", "int")(
    lambda builder, at, index: builder.zext(builder.load(_piece(builder, at, index, _BYTE)), _WORD)
)
store_half: Callable[[Words, int, int], None] = _instruction("None", "Words", "int", "int")(
    lambda builder, at, index, value: builder.store(
        builder.trunc(value, _HALF), _piece(builder, at, index, _HALF)
    )
)
prefetch: Callable[[Words], None] = _instruction("None", "Words")(
    lambda builder, at: _llvm(builder, "prefetch.p0", ir.VoidType(), at, *map(_HALF, (1, 3, 1)))
)
load: Callable[[Words], Lanes] = _instruction("Lanes", "Words")(
    lambda builder, at: builder.load(builder.bitcast(at, _VECTOR.as_pointer()), align=8)
)
store: Callable[[Words, Lanes], None] = _instruction("None", "Words", "Lanes")(
    lambda builder, at, lanes: builder.store(
        lanes, builder.bitcast(at, _VECTOR.as_pointer()), align=8
    )
)
spread: Callable[[int], Lanes] = _instruction("Lanes", "int")(
    lambda builder, word: _spread(builder, word)
)
popcounts: Callable[[Lanes], Lanes] = _instruction("Lanes", "Lanes")(
    lambda builder, lanes: _llvm(builder, f"ctpop.v{LANES}i64", _VECTOR, lanes)
)
least: Callable[[Lanes], int] = _instruction("int", "Lanes")(
    lambda builder, lanes: _llvm(builder, f"vector.reduce.smin.v{LANES}i64", _WORD, lanes)
)
total: Callable[[Lanes], int] = _instruction("int", "Lanes")(
    lambda builder, lanes: _llvm(builder, f"vector.reduce.add.v{LANES}i64", _WORD, lanes)
)
# The lesser of two vectors in the lanes that the low bits of a word name, and the first elsewhere.
lesser_where: Callable[[int, Lanes, Lanes], Lanes] = _instruction("Lanes", "int", "Lanes", "Lanes")(
    lambda builder, bits, first, second: builder.select(
        builder.bitcast(builder.trunc(bits, ir.IntType(LANES)), ir.VectorType(_BIT, LANES)),
        _llvm(builder, f"smin.v{LANES}i64", _VECTOR, first, second),
        first,
    )
)


def _piece(builder: Any, at: Any, index: Any, kind: Any) -> Any:
    return builder.gep(builder.bitcast(at, kind.as_pointer()), [index])


def _spread(builder: Any, word: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), word, _HALF(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_HALF, LANES)(None))


@inlined
def has_bit(bits: Words, index: int) -> bool:
    return bits[index >> 6] >> (index & 63) & 1 != 0


@inlined
def flip_bit(bits: Words, index: int) -> None:
    bits[index >> 6] ^= 1 << (index & 63)


@inlined
def whole_vectors(words: int) -> int:
    return (words + LANES - 1) & -LANES


@inlined
def random_below(job: Job, bound: int) -> int:
    """The top bits of a linear congruential generator, scaled to a bound below 2**31."""
    job.seed = job.seed * 6364136223846793005 + 1442695040888963407
    return shift_down(job.seed, 32) * bound >> 32
