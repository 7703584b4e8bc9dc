"""The only way out of the interpreter: a question as JSON, and its answer."""

import builtins
import json
import os
import sys
from collections.abc import Callable
from datetime import date
from types import FrameType
from typing import Any

# No file has this number. A write to it asks, and returns the size of the answer that a read then gets.
CHANNEL = 1000

callbacks: list[Callable[..., object]] = []
block_functions: set[tuple[str, str]] = set()


def _encode_other(value: object) -> object:
    if isinstance(value, date):
        return value.isoformat()
    if callable(value):
        callbacks.append(value)
        return {"$callback": len(callbacks) - 1}
    raise TypeError(f"Object of type {type(value).__name__} is not JSON serializable")


# The C halves of `json`: `dumps` and `loads` take several times as long, and a playbook may patch them.
_c_json: Any = __import__("_json")
_encode = _c_json.make_encoder(None, _encode_other, _c_json.encode_basestring_ascii, None, ":", ",", False, False, True)
_decode = _c_json.make_scanner(json.JSONDecoder())
_read, _write = os.read, os.write


def ask_bytes(*question: object) -> bytes:
    size = _write(CHANNEL, "".join(_encode(question, 0)).encode())
    return _read(CHANNEL, size) if size else b""


def ask(*question: object) -> Any:
    answer = ask_bytes(*question)
    return _decode(answer.decode(), 0)[0] if answer else None


def call(name: str, /, *args: object, **kwargs: object) -> Any:
    """Calls a function of the simulated SOAR."""
    answer = ask("call", _current_block(), name, args, kwargs)
    if answer is None:
        return None
    kind, value = answer
    if kind == "value":
        return value
    if kind == "tuple":
        return tuple(value)
    raise getattr(builtins, kind)(value)


def _current_block() -> str:
    frame: FrameType | None = sys._getframe(2)  # pyright: ignore[reportPrivateUsage]
    while frame is not None:
        code = frame.f_code
        if (code.co_filename, code.co_name) in block_functions:
            return code.co_name
        frame = frame.f_back
    return ""
