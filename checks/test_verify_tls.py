"""TLS against loopback servers, with a throw-away certificate from the `openssl` program."""

import select
import socket
import ssl
import subprocess

import pytest

from clfmetrics import Endpoint, InputError, verify
from tests.verify.conftest import direct_and_quick, serve  # noqa: F401
from tests.verify.server import honest, http, samples

# ruff: noqa: F811  (fixtures are imported by name)


def certify(folder, name):
    """The file that clients trust, and a server's context."""
    cert, key = folder / "cert.pem", folder / "key.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext"
    subprocess.run(
        [*command.split(), f"subjectAltName={name}", "-out", cert, "-keyout", key],
        check=True,
        capture_output=True,
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(cert, key)
    return cert, context


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    return certify(tmp_path_factory.mktemp("tls"), "IP:127.0.0.1")


def test_a_private_authority_is_trusted_only_when_named(private, serve, tmp_path):
    server = serve(honest, tls=private[1])
    with pytest.raises(InputError, match=r"certificate is not trusted \(self.signed"):
        verify(*samples(12), server.url, output=tmp_path, workers=1)
    assert server.requests == []
    model = Endpoint(server.url, ca_file=private[0])
    assert verify(*samples(12), model, output=tmp_path, workers=1).complete
    assert len({request.port for request in server.requests}) == 1


def test_a_certificate_for_another_host_is_refused(serve, tmp_path):
    cert, context = certify(tmp_path, "DNS:other.invalid")
    server = serve(honest, tls=context)
    with pytest.raises(InputError, match=r"not trusted \(IP address mismatch"):
        verify(*samples(6), Endpoint(server.url, ca_file=cert), output=tmp_path, workers=1)
    assert server.requests == []


def test_a_proxy_tunnels_and_each_side_sees_only_its_secret(private, serve, tmp_path, monkeypatch):
    server = serve(honest, tls=private[1])

    def tunnel(request):
        with socket.create_connection(server.server_address) as far:
            request.socket.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            other = {far: request.socket, request.socket: far}
            while True:
                for end in select.select(list(other), [], [])[0]:
                    if not (data := end.recv(65536)):
                        return
                    other[end].sendall(data)

    proxy = serve(tunnel)
    monkeypatch.setenv("https_proxy", f"http://ann:password@{proxy.address}")
    monkeypatch.setenv("MODEL_TOKEN", "open-sesame")
    model = Endpoint(server.url, ca_file=private[0], headers={"X-Api-Key": "${MODEL_TOKEN}"})
    assert verify(*samples(6), model, output=tmp_path, workers=1).complete
    (connect,) = proxy.requests
    assert connect.path == server.address
    assert "Proxy-Authorization" in connect.headers
    assert "X-Api-Key" not in connect.headers
    assert server.requests[0].headers["X-Api-Key"] == "open-sesame"
    assert "Proxy-Authorization" not in server.requests[0].headers

    proxy.behave = lambda _: http(407)
    with pytest.raises(InputError, match="HTTP 407: the proxy refused the credentials"):
        verify(*samples(6), model, output=tmp_path, workers=1, restart=True)
    assert len(proxy.requests) == 2
