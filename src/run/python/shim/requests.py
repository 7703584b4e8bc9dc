"""As much of `requests` as playbooks use. Nothing is sent: the scenario and the simulated SOAR answer."""

import json as _json
import sys
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any, Self, cast
from urllib.parse import urlencode

from _bridge import call


class RequestException(OSError):
    def __init__(self, *args: object, response: object = None) -> None:
        super().__init__(*args)
        self.response = response


class HTTPError(RequestException): ...


class ConnectionError(RequestException): ...


class SSLError(ConnectionError): ...


class Timeout(RequestException): ...


class MissingSchema(RequestException, ValueError): ...


JSONDecodeError = _json.JSONDecodeError
ConnectTimeout = ReadTimeout = Timeout
codes = SimpleNamespace(ok=200, created=201, no_content=204, bad_request=400, unauthorized=401, not_found=404)


class Headers(dict[str, str]):
    """Its keys are in lower case, and so is whatever is looked up."""

    def __getitem__(self, key: str) -> str:
        return super().__getitem__(key.lower())

    def __contains__(self, key: object) -> bool:
        return super().__contains__(str(key).lower())

    def get(self, key: str, default: Any = None) -> Any:
        return super().get(key.lower(), default)


class Response:
    encoding = "utf-8"

    def __init__(self, url: str, status: int, headers: dict[str, str], text: str) -> None:
        self.url, self.status_code, self.text, self.content = url, status, text, text.encode()
        self.headers = Headers({key.lower(): value for key, value in headers.items()})
        self.ok = status < 400
        self.reason = "OK" if self.ok else "Error"

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return f"<Response [{self.status_code}]>"

    def json(self, **options: Any) -> Any:
        return _json.loads(self.text, **options)

    def iter_content(self, *_args: object, **_kwargs: object) -> Iterator[bytes]:
        yield self.content

    def raise_for_status(self) -> None:
        if not self.ok:
            side = "Client" if self.status_code < 500 else "Server"
            raise HTTPError(f"{self.status_code} {side} Error for url: {self.url}", response=self)


def _encoded(fields: Any) -> str:
    if isinstance(fields, str | bytes):
        return fields if isinstance(fields, str) else fields.decode(errors="replace")
    pairs = cast(dict[str, object], fields).items() if isinstance(fields, dict) else fields
    return urlencode([(key, value) for key, value in pairs if value is not None], doseq=True)


def _fields(given: object) -> dict[str, object]:
    return cast(dict[str, object], given) if isinstance(given, dict) else {}


def _plain(value: object) -> str:
    """An object such as an open file is known only by its type, since its address differs between runs."""
    if isinstance(value, list | tuple):
        return repr([_plain(item) for item in cast(list[object], value)])
    if isinstance(value, dict):
        return repr(sorted((str(key), _plain(item)) for key, item in cast(dict[object, object], value).items()))
    return str(value) if isinstance(value, str | bytes | int | float) else type(value).__name__


def _headers(options: dict[str, object]) -> dict[str, str]:
    """With the other options that end up in what is sent."""
    headers = {str(name).lower(): value for name, value in _fields(options.get("headers")).items()}
    others = {name: options[name] for name in ("auth", "cookies", "files") if options.get(name)}
    return {name: _plain(value) for name, value in (headers | others).items() if value is not None}


def request(
    method: str, url: object = None, params: object = None, data: object = None, json: object = None, **more: object
) -> Response:
    address = str(url or more.get("uri"))
    if "://" not in address:
        raise MissingSchema(f"Invalid URL {address!r}: No scheme supplied.")
    if params:
        address += ("&" if "?" in address else "?") + _encoded(params)
    body = _encoded(data) if data else None if json is None else _json.dumps(json)
    reply = call("_request", method, address, body, _headers(more))
    if reply is None:
        raise ConnectionError(f"Nothing answers {method.upper()} {address} offline. Add a mock of it under `http`.")
    return Response(address, **reply)


def _method(method: str, *names: str) -> Callable[..., Response]:
    def send(*args: Any, **kwargs: Any) -> Response:
        return request(method, **dict(zip(("url", *names), args, strict=False)), **kwargs)

    return send


get = _method("GET", "params")
head = _method("HEAD")
post = _method("POST", "data", "json")
put = _method("PUT", "data")
patch = _method("PATCH", "data")
delete = _method("DELETE")


class Session:
    def __init__(self) -> None:
        self.headers: dict[str, str] = {}
        self.auth: object = None
        self.request, self.get, self.head, self.post = map(self._sending, (request, get, head, post))
        self.put, self.patch, self.delete = map(self._sending, (put, patch, delete))

    def _sending(self, send: Callable[..., Response]) -> Callable[..., Response]:
        def in_session(*args: Any, headers: object = None, auth: object = None, **kwargs: Any) -> Response:
            return send(*args, headers=_fields(self.headers) | _fields(headers), auth=auth or self.auth, **kwargs)

        return in_session

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None: ...

    def close(self) -> None: ...


def HTTPBasicAuth(username: str, password: str) -> tuple[str, str]:
    return username, password


def disable_warnings(*_categories: object) -> None: ...


session = Session
# This one module stands for the package's parts too.
exceptions = auth = packages = urllib3 = sys.modules[__name__]
sys.modules.update({"requests.exceptions": exceptions, "requests.auth": auth})
