"""A served contest behind a real nginx, and before more browsers than it has sockets."""

import http.client
import json
import re
import socket
import ssl
import subprocess
from contextlib import ExitStack, chdir, closing
from pathlib import Path
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPCookieProcessor, HTTPSHandler, ProxyHandler, Request, build_opener

import pytest
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from arena.site.server import MOST_CONNECTIONS

from contest_site import codes_in, make_folder, server_process
from helpers import REPOSITORY, needs, posix_only, wait_for, write, zipped

[DOCUMENTED] = re.findall(r"```nginx\n(.*?)```", (REPOSITORY / "docs" / "serving.md").read_text("utf-8"), re.DOTALL)
PASS_ON_HOST = "proxy_set_header Host $http_host;"
PROXIES = {
    "documented": DOCUMENTED,
    "rewrites Host": DOCUMENTED.replace(PASS_ON_HOST, ""),
    "forwards Host": DOCUMENTED.replace(PASS_ON_HOST, "proxy_set_header X-Forwarded-Host $http_host;"),
}
NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path temp; proxy_temp_path temp;
    fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate certificate.pem;
        ssl_certificate_key key.pem;
        {location}
    }}
}}
"""
CERTIFY = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=test "
    "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """The folder, and the server's host and port."""
    with chdir(tmp_path_factory.mktemp("hosted")):
        folder = make_folder()
    with server_process(folder) as (_server, address):
        yield folder, urlsplit(address).netloc


@pytest.fixture(params=PROXIES)
def proxy(request, served):
    """Its kind and its address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    location = PROXIES[request.param].replace("127.0.0.1:8000", served[1])
    write({"nginx.conf": NGINX.format(port=port, location=location)})
    subprocess.run(CERTIFY.split(), check=True, capture_output=True)
    with subprocess.Popen(["nginx", "-p", Path.cwd(), "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            wait_for(lambda: Path("nginx.pid").exists() or nginx.poll() is not None)
            yield request.param, f"https://127.0.0.1:{port}"
        finally:
            nginx.terminate()


@posix_only
@needs("nginx", "openssl")
def test_a_pupil_signs_in_and_uploads_through_an_https_proxy(served, proxy):
    assert PASS_ON_HOST in DOCUMENTED
    kind, address = proxy
    code = codes_in(served[0])["1001"]
    cookies = HTTPCookieProcessor()
    trusting = HTTPSHandler(context=ssl.create_default_context(cafile="certificate.pem"))
    browser = build_opener(ProxyHandler({}), trusting, cookies)

    def fetch(path, body=None, **headers):
        with browser.open(Request(address + path, body, {"Referer": f"{address}/", **headers})) as response:
            assert response.url.startswith(address)
            return response.read().decode()

    token = re.search(r'name="csrf_token" value="([^"]+)"', fetch("/"))[1]
    assert "Amy Wu" in fetch("/sign-in", urlencode({"csrf_token": token, "code": code}).encode())
    assert [cookie.secure for cookie in cookies.cookiejar] == [True]
    assert "Workbench" in fetch("/workbench")  # which is sent on to /workbench/
    if kind != "rewrites Host":
        assert f"{address}/api/entries" in fetch("/handout")

    write({"large.zip": zipped({"bot.yaml": "advice: [{take: 1}]"}) + bytes(2 * 2**20)})  # past nginx's own limit
    with Path("large.zip").open("rb") as file:
        boundary, body = encode_multipart({"file": FileStorage(file, "large.zip")})
    headers = {"Authorization": f"Bearer {code}", "Content-Type": f'multipart/form-data; boundary="{boundary}"'}
    assert "version" in json.loads(fetch("/api/entries", body, **headers))


def test_browsers_that_keep_their_connections_lock_nobody_out(served):
    with ExitStack() as browsers:
        is_kept_open = []
        for _browser in range(MOST_CONNECTIONS + 20):
            connection = browsers.enter_context(closing(http.client.HTTPConnection(served[1], timeout=10)))
            connection.request("GET", "/static/logo.svg")
            response = connection.getresponse()
            assert (response.status, response.read()[:4]) == (200, b"<svg")
            is_kept_open.append(not response.will_close)
    assert is_kept_open[0] and not is_kept_open[-1]
