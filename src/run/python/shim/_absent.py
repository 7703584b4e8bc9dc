"""Libraries that instances commonly have. Importing one that is not here works; using it ends the run, by its name."""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Self

from _bridge import call

COMMON = {"bs4", "dateutil", "django", "lxml", "urllib3", "yaml"}


class Absent(ModuleType):
    def __getattr__(self, name: str) -> Self:
        if name.startswith("__"):
            raise AttributeError(name)
        return type(self)(f"{self.__name__}.{name}")

    def __call__(self, *_args: object, **_kwargs: object) -> None:
        # Playbooks silence these before a request, which is harmless to leave undone.
        if self.__name__ != "urllib3.disable_warnings":
            call("_missing_module", self.__name__.partition(".")[0])


class Finder:
    """It comes last, so the real package wins if there is one."""

    def find_spec(self, name: str, *_where: object) -> ModuleSpec | None:
        parent = name.rpartition(".")[0]
        is_absent = isinstance(sys.modules.get(parent), Absent) if parent else name in COMMON
        return ModuleSpec(name, self, is_package=True) if is_absent else None  # pyright: ignore[reportArgumentType]

    def create_module(self, spec: ModuleSpec) -> Absent:
        return Absent(spec.name)

    def exec_module(self, module: ModuleType) -> None: ...
