"""Takes the turns that the simulated SOAR hands out: a playbook's start, a callback, its end, or a custom function."""

import gc
import io
import json
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from types import CodeType, TracebackType
from typing import Any

import _absent
import _bridge
import _code
from _bridge import ask, call
from phantom import rules

TOOL = sys.monitoring.COVERAGE_ID
EVENTS = sys.monitoring.events
TAKES_ANY_KEYWORD = 0x08
SITE_PACKAGES = "/lib/python3.13/site-packages"

# SOAR's Python 3.13 lacks these too, so importing one is the playbook's fault and no gap of ours.
GONE = """aifc asynchat asyncore audioop binhex cgi cgitb chunk crypt distutils formatter imghdr imp lib2to3 mailcap
    nis nntplib ossaudiodev parser pipes smtpd sndhdr spwd sunau symbol telnetlib uu xdrlib
    ConfigParser HTMLParser Queue StringIO cPickle cStringIO httplib urllib2 urlparse"""

type Json = dict[str, Any]

modules: dict[int, Json] = {}
codes: dict[int, CodeType] = {}
lines_run: dict[str, set[int]] = {}


class Log(io.TextIOBase):
    """What is printed goes to the run's log, a line at a time."""

    def __init__(self) -> None:
        self.unfinished = ""

    def write(self, text: str) -> int:
        *lines, self.unfinished = (self.unfinished + text).split("\n")
        if lines:
            call("_log", "debug", "\n".join(lines))
        if len(self.unfinished) > 65536:
            self.end_line()
        return len(text)

    def end_line(self) -> None:
        if self.unfinished:
            self.write("\n")


log = Log()


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _load(program: int, functions: set[str], counts_lines: bool) -> Json:
    if program not in codes:
        code = codes[program] = _code.program_code(program)
        lines = EVENTS.LINE if counts_lines else 0
        if counts_lines:
            lines_run.setdefault(code.co_filename, set())
            for inner in _nested(code):
                sys.monitoring.set_local_events(TOOL, inner, lines)
        for inner in code.co_consts:
            if isinstance(inner, CodeType) and inner.co_name in functions:
                _bridge.block_functions.add((inner.co_filename, inner.co_name))
                sys.monitoring.set_local_events(TOOL, inner, lines | EVENTS.PY_START)
    module: Json = {"__name__": "playbook", "__file__": codes[program].co_filename}
    exec(codes[program], module)
    return module


def _on_start(code: CodeType, _offset: int) -> None:
    ask("enter", code.co_name)


def _on_line(code: CodeType, line: int) -> object:
    lines_run[code.co_filename].add(line)
    return sys.monitoring.DISABLE


def _defined(module: Json, name: str) -> Callable[..., object]:
    if name not in module:
        raise NameError(f"name '{name}' is not defined")
    return module[name]


def _accepted(callback: Callable[..., object], optional: Json, given: int) -> Json:
    code: CodeType | None = getattr(callback, "__code__", None)
    if code is None:
        return {}
    names = code.co_varnames[given : code.co_argcount + code.co_kwonlyargcount]
    return {name: value for name, value in optional.items() if name in names or code.co_flags & TAKES_ANY_KEYWORD}


def _take(turn: Json, counts_lines: bool) -> object:
    if turn["do"] == "start":
        modules[turn["run"]] = _load(turn["program"], set(turn["functions"]), counts_lines)
        _defined(modules[turn["run"]], "on_start")(turn["container"])
    elif turn["do"] == "callback":
        callback = _bridge.callbacks[int(turn["callback"])]
        callback(*turn["positional"], **_accepted(callback, turn["optional"], len(turn["positional"])))
    elif turn["do"] == "function":
        returned = _defined(_load(turn["program"], set(), counts_lines), turn["name"])(**turn["arguments"])
        json.dumps(returned)
        return returned
    elif on_finish := modules.get(turn["run"], {}).get("on_finish"):
        on_finish(turn["container"], turn["summary"])
    return None


def _span(traceback: TracebackType) -> list[int | None] | None:
    positions = islice(traceback.tb_frame.f_code.co_positions(), max(traceback.tb_lasti, 0) // 2, None)
    line, last_line, column, last_column = next(positions, (None, None, None, None))
    span = [line, column, last_line, last_column]
    return None if None in span else span


def _describe(error: BaseException) -> Json:
    frames: list[tuple[str | None, int | None, str, object]] = []
    traceback = error.__traceback__
    while traceback is not None:
        code = traceback.tb_frame.f_code
        frames.append((code.co_filename, traceback.tb_lineno, code.co_name, _span(traceback)))
        traceback = traceback.tb_next
    try:
        message = str(error)
    except Exception:
        message = ""
    if isinstance(error, SyntaxError):
        frames.append((error.filename, error.lineno, "", None))
        message = str(error.msg)
    missing = error.name if isinstance(error, ModuleNotFoundError) else None
    return {
        "type": type(error).__name__,
        "message": message,
        "frames": frames,
        "missingModule": None if str(missing).partition(".")[0] in GONE.split() else missing,
    }


def _report_lines() -> None:
    for program, code in codes.items():
        # A function's first line runs when it is defined, and so belongs to the code around it.
        every = {line for inner in _nested(code) for start, _, line in inner.co_lines() if line and start}
        ask("lines", program, sorted(lines_run[code.co_filename] & every), sorted(every))


def run(counts_lines: bool) -> None:
    turn = ask("next")
    while turn:
        returned, raised = None, None
        try:
            returned = _take(turn, counts_lines)
        except BaseException as error:
            raised = _describe(error)
        log.end_line()
        turn = ask("next", returned, raised)
    if counts_lines:
        _report_lines()


def _sleep(seconds: float) -> None:
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    call("_sleep", seconds)


def prepare() -> None:
    """Runs once, before the interpreter's memory is saved. What it imports, no run has to."""
    for name in ("base64", "hashlib", "ipaddress", "math", "random", "string", "_strptime"):
        __import__(name)
    _code.use_kept_bytecode()
    # Packages arrive after this, and must not be taken for absent.
    sys.path_importer_cache.pop(SITE_PACKAGES, None)
    # They come before the stand-ins, but for `requests`, which is loaded already.
    sys.path.append(sys.path.pop(0))
    sys.meta_path.append(_absent.Finder())  # pyright: ignore[reportArgumentType]
    warnings.simplefilter("ignore")
    sys.stdout = sys.stderr = log
    time.sleep = _sleep
    sys.monitoring.use_tool_id(TOOL, "soarctl")
    sys.monitoring.register_callback(TOOL, EVENTS.PY_START, _on_start)
    sys.monitoring.register_callback(TOOL, EVENTS.LINE, _on_line)
    # Python tunes a function once it has been called a few times, and nothing answers these calls yet.
    for _ in range(100):
        rules.debug("")
        rules.collect2(container={})
    # Otherwise each run's first collection would go through all that is here now.
    gc.collect()
    gc.freeze()
