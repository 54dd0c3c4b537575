"""Secrets go to the model's server, and nowhere else."""

import base64
import json
from urllib.parse import quote

import pytest

from clfmetrics import Endpoint, InputError, MetricsWarning, verify

from .server import honest, http, samples

SECRET = 'Zq7/Xk9+Wv"3Jm5Tp8Ry'
BEARER = {"Authorization": "Bearer ${MODEL_TOKEN}"}


@pytest.fixture(autouse=True)
def token(monkeypatch):
    monkeypatch.setenv("MODEL_TOKEN", SECRET + "\n")


def all_written(folder, *values):
    files = [path.read_bytes().decode("latin-1") for path in folder.iterdir()]
    return "".join(files + [f"{value} {value!r}" for value in values])


@pytest.mark.parametrize(
    "echo",
    [
        http(500, f"bad key {SECRET}".encode()),
        http(400, {"error": SECRET}),
        http(400, quote(SECRET, safe="").encode()),
        http(400, SECRET[:16].encode() + b"..."),
        http(400, b"x" * 288 + SECRET.encode() + b"y" * 500),
        http(200, {"label": SECRET}),
        http(200, {SECRET: 1}),
        http(200, {"label": "ham", "score": SECRET}),
        SECRET.encode() + b"\r\n",
    ],
    ids=range(9),
)
def test_a_secret_that_the_server_echoes_is_written_nowhere(echo, serve, tmp_path):
    server = serve(lambda r: echo if r.json["text"].endswith("1") else honest(r))
    model = Endpoint(server.url + "?key=${MODEL_TOKEN}&v=2", headers=BEARER)
    with pytest.warns(MetricsWarning) as warnings:
        result = verify(*samples(6), model, output=tmp_path)
    assert server.requests[0].headers["Authorization"] == f"Bearer {SECRET}"
    assert server.requests[0].path == "/predict?key=Zq7%2FXk9%2BWv%223Jm5Tp8Ry&v=2"
    assert list(result.failures) == [1]
    written = all_written(tmp_path, result, model, warnings[0].message)
    assert not [part for part in ("Zq7/Xk", "Zq7%2F", "3Jm5Tp") if part in written]


def test_a_key_typed_into_the_query_is_not_written_either(serve, tmp_path):
    server = serve(lambda r: http(404, r.path.encode()))
    with pytest.warns(MetricsWarning):
        result = verify(["a"], ["x"], server.url + "?code=Zq7Xk9Wv3Jm5Tp8Ry", output=tmp_path)
    assert result.failures[0] == "HTTP 404: /predict?code=***"
    assert "Zq7Xk9" not in all_written(tmp_path, result)


def test_a_key_typed_into_a_header_is_not_written_either(serve, tmp_path):
    echo = http(400, b"Zq7Xk9Wv cannot have application/json")
    server = serve(lambda r: echo if r.json["text"] == "x" else "positive")
    headers = {"X-Pass": "Zq7Xk9Wv", "Accept": "application/json", "X-Class": "positive"}
    model = Endpoint(server.url, headers=headers)
    with pytest.warns(MetricsWarning):
        result = verify(["positive"] * 2, ["x", "y"], model, output=tmp_path)
    assert result.failures == {0: "HTTP 400: *** cannot have application/json"}
    assert "Zq7Xk9" not in all_written(tmp_path, result)
    with pytest.raises(InputError, match="X-Auth must take its secret from an environment"):
        Endpoint(server.url, headers={"X-Auth": "abc123456"})


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_redirects_are_not_followed(status, serve, tmp_path):
    other = serve()
    server = serve(lambda _: http(status, Location=f"{other.url}?key={SECRET}"))
    with pytest.raises(InputError) as error:
        verify(*samples(6), Endpoint(server.url, headers=BEARER), output=tmp_path, workers=1)
    assert str(error.value) == (
        f"Stopped: HTTP {status}: a redirect to {other.url} was not followed. "
        "If you trust that address, give it as the URL."
    )
    assert (len(server.requests), other.requests) == (1, [])


@pytest.mark.parametrize(
    ("value", "fault"),
    [("", "is not set, or is empty"), ("a\r\nX-Admin: 1", "is not one line of ASCII text")],
)
def test_an_unusable_variable_is_named_but_not_shown(value, fault, serve, tmp_path, monkeypatch):
    monkeypatch.setenv("MODEL_TOKEN", value)
    server = serve()
    with pytest.raises(InputError) as error:
        verify(*samples(6), Endpoint(server.url, headers=BEARER), output=tmp_path)
    assert str(error.value) == f"The environment variable MODEL_TOKEN {fault}."
    assert server.requests == []


def test_sample_text_stays_data(serve, tmp_path):
    texts = ['", "admin": true, "x": "', "${MODEL_TOKEN}", "{{input}}", "{{count}}", "\\\0é😀\r\n"]
    server = serve(lambda _: "ham")
    template = {"text": "{{input}}", "prompt": "Sort: {{input}}!"}
    model = Endpoint(server.url, template=template, headers=BEARER)
    verify(["ham"] * 5, texts, model, output=tmp_path, workers=1)
    assert [r.json for r in server.requests] == [
        {"text": t, "prompt": f"Sort: {t}!"} for t in texts
    ]
    assert json.dumps(texts[0]) not in all_written(tmp_path)


@pytest.mark.parametrize("variable", ["http_proxy", "HTTP_PROXY", "all_proxy"])
def test_the_proxy_is_used_and_its_password_hidden(variable, serve, tmp_path, monkeypatch):
    server = serve()
    proxy = serve(lambda r: http(502, r.headers["Proxy-Authorization"].encode() + b" p@ssword"))
    monkeypatch.setenv(variable, f"http://ann:p%40ssword@{proxy.address}")
    with pytest.warns(MetricsWarning):
        result = verify(*samples(1), server.url, output=tmp_path, retries=0)
    (request,) = proxy.requests
    assert (request.path, request.headers["Host"]) == (server.url, server.address)
    assert base64.b64decode(request.headers["Proxy-Authorization"][6:]) == b"ann:p@ssword"
    assert result.failures[0] == "HTTP 502: Basic *** ***"
    assert server.requests == []


def test_no_proxy_is_honoured(serve, tmp_path, monkeypatch):
    server, proxy = serve(), serve()
    monkeypatch.setenv("http_proxy", f"http://ann:password@{proxy.address}")
    monkeypatch.setenv("no_proxy", "other.invalid, 127.0.0.1")
    assert verify(*samples(6), server.url, output=tmp_path).complete
    assert proxy.requests == []
    assert "Proxy-Authorization" not in server.requests[0].headers


def test_a_proxy_of_another_kind_is_refused_not_bypassed(serve, tmp_path, monkeypatch):
    server, proxy = serve(), serve()
    monkeypatch.setenv("all_proxy", f"socks5://ann:password@{proxy.address}")
    with pytest.raises(InputError) as error:
        verify(*samples(6), server.url, output=tmp_path)
    assert str(error.value) == (
        "The proxy in HTTP_PROXY or ALL_PROXY must look like http://HOST:PORT.\n"
        "To go without it, list the model's host in NO_PROXY."
    )
    assert server.requests == proxy.requests == []
