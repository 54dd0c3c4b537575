"""Where a model is served, and how to talk to it."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any
from urllib.parse import quote, urlsplit

from .._core.errors import InputError
from .._core.text import quoted
from .replies import Paths
from .template import Template

VARIABLE = re.compile(r"\$\{(\w+)\}")
_SECRET_HEADER = re.compile(r"authorization|cookie|secret|password|(key|token)$", re.IGNORECASE)
_RUN = 6  # Servers echo secrets cut short or escaped, so any run this long from one is hidden.


def check_number(name: str, value: Any, low: float, high: float) -> None:
    """Refuse an option outside its range. If the range's ends are whole, it must be whole."""
    whole = isinstance(low, int)
    fits = isinstance(value, int if whole else (int, float)) and low <= value <= high
    if isinstance(value, bool) or not fits:
        raise InputError(
            f"{name} must be a {'whole ' * whole}number from {low:,} to {high:,}, "
            f"not {quoted(value)}."
        )


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Endpoint:
    """A model behind a REST endpoint that takes a POST of JSON.

    `template` is the request, as JSON text or Python values: `"{{input}}"` stands for the sample,
    and `["{{input}}", "..."]` for a batch. `label_path` and `score_path` lead into the reply, with
    `*` for each sample of a batch. In `headers` and the URL's query, `${NAME}` is read from the
    environment and kept secret. `ca_file` names the certificates to trust instead of the
    system's. `timeout` is in seconds, for a whole request.

    >>> Endpoint("https://models.example/spam", headers={"Authorization": "Bearer ${TOKEN}"})
    Endpoint('https://models.example/spam')
    """

    url: str
    template: str
    label_path: str | None
    score_path: str | None
    headers: Mapping[str, str]
    ca_file: str | os.PathLike[str] | None
    timeout: float
    max_reply_bytes: int

    def __init__(
        self,
        url: str,
        *,
        template: str | Mapping[str, Any] | list[Any] = '{"text": "{{input}}"}',
        label_path: str | None = None,
        score_path: str | None = None,
        headers: Mapping[str, str] | None = None,
        ca_file: str | os.PathLike[str] | None = None,
        timeout: float = 30,
        max_reply_bytes: int = 10_000_000,
    ) -> None:
        _check_url(url)
        request = Template(template)
        Paths(label_path, score_path, batched=request.batched)
        for name, value in (headers or {}).items():
            _check_header(name, value)
        check_number("timeout", timeout, 0.001, 86_400)
        check_number("max_reply_bytes", max_reply_bytes, 1, 1_000_000_000)
        vars(self).update(
            url=url,
            template=request.text,
            label_path=label_path,
            score_path=score_path,
            headers=MappingProxyType(dict(headers or {})),
            ca_file=ca_file,
            timeout=timeout,
            max_reply_bytes=max_reply_bytes,
        )

    def __str__(self) -> str:
        return re.split("[?#]", self.url)[0]  # A query may hold a key.

    def __repr__(self) -> str:
        return f"Endpoint({str(self)!r})"


def _check_url(url: str) -> None:
    """The messages leave the URL out, since a wrong one may hold a password anywhere."""
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        (parts.hostname or "").encode("idna")
    except (ValueError, TypeError, AttributeError):
        valid = False
    if not valid or " " in url or not url.isprintable():
        raise InputError(
            "The URL must look like http://HOST:PORT/PATH or https://HOST/PATH, with no spaces."
        )
    if "@" in parts.netloc or VARIABLE.search(parts.netloc + parts.path):
        raise InputError(
            "The URL holds a password or variable before its query, where it would be shown.\n"
            "Send secrets in a header, such as 'Authorization: Bearer ${TOKEN}'."
        )


def _check_header(name: str, value: str) -> None:
    if not isinstance(name, str) or not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
        raise InputError("A header must look like 'Name: value', with no spaces in its name.")
    if name.lower() in ("content-length", "transfer-encoding"):
        raise InputError(f"The header {name} is set for you. Leave it out.")
    if not (isinstance(value, str) and value.isascii() and value.isprintable()):
        raise InputError(f"The header {name} must be one line of ASCII text.")
    if _SECRET_HEADER.search(name) and not VARIABLE.search(value):
        raise InputError(
            f"The header {name} must take its secret from an environment variable.\n"
            f"Write '{name}: ${{NAME}}' or '{name}: Bearer ${{NAME}}', in single quotes."
        )


class Secrets:
    """Reads secrets from the environment, and keeps them out of whatever is written."""

    def __init__(self) -> None:
        self._whole: set[str] = set()
        self._runs: set[str] = set()

    def add(self, secret: str) -> None:
        for form in {secret, quote(secret, safe=""), json.dumps(secret)[1:-1]} - {""}:
            self._whole.add(form)
            self._runs.update(form[i : i + _RUN] for i in range(max(1, len(form) - _RUN + 1)))

    def expand(self, text: str, escape: Callable[[str], str] = str) -> str:
        """Replace each `${NAME}` with that variable's value."""

        def value(match: re.Match[str]) -> str:
            secret = os.environ.get(match[1], "").strip()
            if not (secret and secret.isascii() and secret.isprintable()):
                fault = "is not one line of ASCII text" if secret else "is not set, or is empty"
                raise InputError(f"The environment variable {match[1]} {fault}.")
            self.add(secret)
            return escape(secret)

        return VARIABLE.sub(value, text)

    def within(self, text: str) -> bool:
        return any(secret in text for secret in self._whole if len(secret) >= _RUN)

    def hide(self, text: str) -> str:
        kept = list(text)
        for run in self._runs:
            start = text.find(run)
            while start >= 0:
                kept[start : start + len(run)] = "\0" * len(run)
                start = text.find(run, start + 1)
        return re.sub("\0+", "***", "".join(kept))
