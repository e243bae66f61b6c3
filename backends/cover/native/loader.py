"""Loads the kernels' machine code, compiling it once if the cache lacks it.

Only the compiling process imports Numba, which takes longer to load than most searches take to run.
"""

from __future__ import annotations

import ctypes
import hashlib
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from puzzlec.backends.cover.native.records import Record
from puzzlec.backends.solver import Unavailable
from puzzlec.basics.cache import cache_folder
from puzzlec.basics.child import Child, ChildFailed, in_background
from puzzlec.basics.diagnostics import Diagnostic, PuzzleError
from puzzlec.basics.files import replacing

_HERE = Path(__file__).parent
_DIGEST_SIZE = hashlib.sha256().digest_size
_lock = threading.Lock()
_engine: Any = None
_failure: Unavailable | None = None
_loading: Future[None] | None = None


def is_compiled() -> bool:
    try:
        return _engine is not None or _cached_code() is not None
    except (ImportError, OSError):  # `load` reports it
        return False


def _unavailable(cause: object) -> Unavailable:
    help = "reinstall numba and llvmlite, or use `--backend sat`, which needs neither"
    return Unavailable(Diagnostic(f"the search kernels cannot be built: {cause}", None, help))


def load(announce: Callable[[str], None] = lambda line: None) -> None:
    """A failure is remembered, so that each later search need not wait to fail again."""
    global _engine, _failure
    with _lock:
        if _engine is None and _failure is None:
            try:
                _engine = _link(_cached_code() or _compile(announce))
            except (ImportError, OSError, ChildFailed) as fault:
                _failure = _unavailable(fault)
        if _failure:
            raise _failure


def start_loading(announce: Callable[[str], None]) -> Future[None]:
    """`load`, on another thread."""
    global _loading
    _loading = _loading or in_background(lambda: load(announce))
    return _loading


def call(kernel: str, record: Record) -> int:
    """Runs a kernel, without the interpreter lock."""
    return _entry(kernel)(ctypes.addressof(record))


def target_machine() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, name, features = processor()
    target = llvm.Target.from_triple(triple)
    return target.create_target_machine(name, features, opt=3, codemodel="jitdefault", jit=True)


def processor() -> tuple[str, str, str]:
    """The triple, name and features to compile for. Numba's own variables override the host's."""
    import llvmlite.binding as llvm

    name, features = os.environ.get("NUMBA_CPU_NAME"), ""
    if name is None:
        name = llvm.get_host_cpu_name()
        with suppress(RuntimeError):  # some platforms cannot list them
            features = llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), name, os.environ.get("NUMBA_CPU_FEATURES", features)


@cache
def _entry(kernel: str) -> Callable[[int], int]:
    load()
    address = _engine.get_function_address(f"puzzlec_{kernel}")
    assert address, kernel
    return ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)(address)


def _cache_file() -> Path | None:
    import llvmlite

    folder = cache_folder()
    if folder is None:
        return None
    key = hashlib.sha256(repr((llvmlite.__version__, processor())).encode())
    for source in [Path(__file__), _HERE / "records.py", *sorted(_HERE.glob("kernels/*.py"))]:
        key.update(source.read_bytes())
    return folder / f"kernels-{key.hexdigest()[:32]}.bin"


def _cached_code() -> bytes | None:
    """The file starts with a digest of the rest, so that a damaged one is never run."""
    path = _cache_file()
    try:
        content = path.read_bytes() if path else b""
    except OSError:
        return None
    digest, code = content[:_DIGEST_SIZE], content[_DIGEST_SIZE:]
    return code if hashlib.sha256(code).digest() == digest else None


def store(code: bytes) -> None:
    if path := _cache_file():
        with suppress(PuzzleError), replacing(path) as draft:
            draft.write(hashlib.sha256(code).digest() + code)


def _compile(announce: Callable[[str], None]) -> bytes:
    """A separate process keeps Numba's memory and settings out of this one."""
    announce("Compiling the search kernels for this processor; this takes a few seconds.")
    settings = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    _, name, features = processor()
    settings |= {
        "NUMBA_CPU_NAME": name,
        "NUMBA_CPU_FEATURES": features,
        "NUMBA_OPT": "0",  # the kernels are optimised once, after they are linked
    }
    # It outlives a command that ends first, so that the next one finds the code in the cache.
    compiler = Child(f"{__package__}.kernels.build:", settings, may_outlive=True)
    code: bytes = compiler.call("build_and_store").result()
    compiler.close()
    return code


def _link(code: bytes) -> Any:
    import llvmlite.binding as llvm

    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine
