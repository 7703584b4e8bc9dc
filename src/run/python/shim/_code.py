"""Compiling is slow here, so code that is wanted again is kept outside the interpreter, as bytecode."""

import marshal
import os
import zipimport
from functools import lru_cache
from importlib.machinery import SourceFileLoader
from types import CodeType

from _bridge import CHANNEL, ask, ask_bytes


def _compile(file: str, source: str) -> CodeType:
    return compile(source, file, "exec", dont_inherit=True)


def program_code(program: int) -> CodeType:
    bytecode = ask_bytes("bytecode", program)
    return marshal.loads(bytecode) if bytecode else _compile(*ask("source", program))


@lru_cache(maxsize=1)  # zipimport compiles each module twice.
def _module_code(file: str, data: bytes) -> CodeType:
    source = data.decode(errors="replace").removeprefix("\ufeff")
    bytecode = ask_bytes("bytecode", file, source)
    return marshal.loads(bytecode) if bytecode else _compile(file, source)


def precompile() -> None:
    """Runs only in a fresh interpreter, so that no playbook has a say in what is kept."""
    try:
        os.write(CHANNEL, marshal.dumps(_compile(*ask())))
    except (SyntaxError, ValueError, RecursionError):
        return


def _source_to_code(_loader: object, data: bytes, path: str) -> CodeType:
    return _module_code(path, data)


def use_kept_bytecode() -> None:
    zipimport._compile_source = _module_code  # pyright: ignore[reportAttributeAccessIssue]
    SourceFileLoader.source_to_code = _source_to_code  # pyright: ignore[reportAttributeAccessIssue]
