"""`phantom.utils`. It can be imported, and a call of anything in it ends the run with the call's name."""

from collections.abc import Callable
from functools import partial
from typing import Any

from _bridge import call


def __getattr__(name: str) -> Callable[..., Any]:
    if name.startswith("__"):
        raise AttributeError(name)
    return partial(call, f"utils.{name}")
