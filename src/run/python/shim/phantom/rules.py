"""`phantom.rules`. Only what needs Python itself is here; every other name is passed to the simulated SOAR."""

import json
import time
from collections.abc import Callable, Iterator
from typing import Any, cast
from urllib.parse import quote

import requests as requests
from _bridge import call

type Json = dict[str, Any]


def __getattr__(name: str) -> Callable[..., Any]:
    if name.startswith("__"):
        raise AttributeError(name)

    def function(*args: object, **kwargs: object) -> Any:
        kwargs.pop("conditions_dps", None)
        if "container" in kwargs:
            kwargs["container"] = _id_of(kwargs["container"])
        return call(name, *args, **kwargs)

    globals()[name] = function
    return function


def _id_of(container: object) -> object:
    return cast(Json, container).get("id") if isinstance(container, dict) else container


def playbook_block[Function](*_args: object, **_kwargs: object) -> Callable[[Function], Function]:
    """Guess: inert-arguments."""
    return lambda function: function


def debug(message: object = "", *more: object, **_kwargs: object) -> None:
    call("_log", "debug", " ".join(map(str, (message, *more))) if more else str(message))


def error(message: object = "", *more: object, **_kwargs: object) -> None:
    call("_log", "error", " ".join(map(str, (message, *more))))


def _fill(separator: str | None, container: object, **reading: object) -> tuple[str, list[str]]:
    """The text of a template, and the repetitions of its %% parts."""
    join = (", " if separator is None else separator).join
    text = ""
    repetitions: list[str] | None = None
    for piece in call("_pieces", container=_id_of(container), **reading):
        rows = ([cell[0] if len(cell) == 1 else join(map(str, cell)) for cell in row] for row in piece["rows"])
        filled = [piece["template"].format(*row) for row in rows]
        text += "\n".join(filled)
        if piece["repeats"]:
            repetitions = [*(repetitions or []), *filled]
    return text, [text] if repetitions is None else repetitions


def format(
    container: object = None,
    template: object = None,
    parameters: object = None,
    scope: object = None,
    filter_artifact_ids: object = None,
    name: object = None,
    separator: str | None = None,
    drop_none: object = False,
    **_kwargs: object,
) -> str:
    view = {"scope": scope, "filter_artifact_ids": filter_artifact_ids, "drop_none": drop_none}
    text, repetitions = _fill(separator, container, template=template, parameters=parameters, **view)
    call("_formatted", name, text, repetitions)
    return text


def _prompt(names: str, args: tuple[object, ...], given: Json) -> Any:
    given.update(zip(names.split(), args, strict=False))
    container = given.pop("container", None)
    if given.get("parameters"):
        reading = {key: given.get(key) for key in ("parameters", "scope", "filter_artifact_ids", "drop_none")}
        given["message"], _ = _fill(given.get("separator"), container, template=given.get("message", ""), **reading)
    return call("_prompt", **given)


def prompt2(*args: object, **kwargs: Any) -> Any:
    names = "user respond_in_mins callback response_types message parameters name container scope"
    return _prompt(f"{names} filter_artifact_ids separator drop_none role", args, kwargs)


def prompt(*args: object, **kwargs: Any) -> Any:
    return _prompt("user message respond_in_mins callback name options parameters", args, kwargs)


class LoopState:
    def __init__(self, state: str | Json) -> None:
        self.state: Json = {"start_time": time.time(), **(json.loads(state) if isinstance(state, str) else state)}

    def __getattr__(self, name: str) -> Any:
        try:
            return vars(self)["state"][name]
        except KeyError:
            raise AttributeError(name) from None

    def to_json(self) -> str:
        return json.dumps(self.state)

    def increment(self) -> None:
        self.state["current_iteration"] += 1

    def should_continue(self, container: object = None, results: object = None) -> bool:
        return call("_should_continue", self.state, _id_of(container), results)


def concatenate(*values: object, dedup: bool = False, **_kwargs: object) -> list[object]:
    """Guess: concatenate-none."""
    items: list[object] = []
    for value in values:
        if isinstance(value, list | tuple):
            items.extend(cast(list[object], value))
        elif value is not None:
            items.append(value)
    if not dedup:
        return items
    return list({json.dumps(item, sort_keys=True, default=repr): item for item in items}.values())


def build_phantom_rest_url(*parts: object) -> str:
    return call("get_rest_base_url") + "/".join(quote(str(part).strip("/")) for part in parts)


def _generate(name: str, args: tuple[object, ...], kwargs: Json) -> Iterator[Json]:
    found: list[Json] | tuple[bool, str] = call(name, *args, **kwargs)
    yield from [{"success": False, "message": found[1], "data": None}] if isinstance(found, tuple) else found


def get_tasks(*args: object, **kwargs: Any) -> Iterator[Json]:
    return _generate("_get_tasks", args, kwargs)


def get_notes(*args: object, **kwargs: Any) -> Iterator[Json]:
    return _generate("_get_notes", args, kwargs)


def vault_add(
    container: object = None,
    file_location: object = None,
    file_name: object = None,
    metadata: object = None,
    **_kwargs: object,
) -> Any:
    try:
        with open(str(file_location), "rb") as file:
            content = file.read().hex()
    except OSError:
        content = None
    return call("_vault_add", _id_of(container), file_name or str(file_location).rpartition("/")[2], metadata, content)
