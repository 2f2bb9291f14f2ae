import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

from arena.site.app import workbench_app

from helpers import ARENA, command, has_ended, wait_for


@pytest.mark.parametrize("stop", [subprocess.Popen.terminate, subprocess.Popen.kill])
def test_the_server_prints_its_address_and_leaves_nothing_behind(stop, tmp_path):
    with subprocess.Popen([*ARENA, "serve", "--port", "0"], stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            address = server.stdout.readline().split()[-1]
            with build_opener(ProxyHandler({})).open(f"{address}workbench/solve?moves=1..3&start=20") as response:
                assert b"multiples of 4" in response.read()
            children = psutil.Process(server.pid).children()
        finally:
            stop(server)
    assert children
    wait_for(lambda: all(map(has_ended, children)))
    assert not list(tmp_path.iterdir())


def test_a_template_is_compiled_once_though_a_class_asks_at_once(monkeypatch):
    app, compiled = workbench_app(), []
    real_compile = app.jinja_env.compile

    def slow_compile(source, name, filename):
        compiled.append(name)
        time.sleep(0.05)  # lets the other threads arrive
        return real_compile(source, name, filename)

    monkeypatch.setattr(app.jinja_env, "bytecode_cache", None)  # which only the tests have
    monkeypatch.setattr(app.jinja_env, "compile", slow_compile)
    with ThreadPoolExecutor(8) as pupils:
        assert set(pupils.map(lambda pupil: app.test_client().get("/").status_code, range(8))) == {200}
    assert sorted(compiled) == ["base.html", "parts.html", "workbench/home.html"]


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another --port" in command("serve", "--port", taken.getsockname()[1], status=2).stderr


@pytest.mark.parametrize(
    ("accepted", "tag"),
    [("zh-TW,en;q=0.8", "zh-TW"), ("fr,zh-Hant;q=0.9,en;q=0.5", "zh-TW"), ("en-GB,zh;q=0.5", "en"), ("fr", "en")],
)
def test_the_browsers_language_is_followed(accepted, tag):
    assert f'<html lang="{tag}">' in workbench_app().test_client().get("/", headers={"Accept-Language": accepted}).text


@pytest.mark.parametrize(
    ("back", "location"), [("/workbench/?a=1", "/workbench/?a=1"), ("//example.invalid", "/"), ("/\\x", "/")]
)
def test_the_switch_is_remembered_and_stays_on_the_site(back, location):
    client = workbench_app().test_client()
    assert client.get("/language/zh-TW", query_string={"back": back}).location == location
    assert '<html lang="zh-TW">' in client.get("/", headers={"Accept-Language": "en"}).text
