"""The wheel serves the same dashboard from any folder, and starts without the heavy libraries."""

import re
import shutil
import subprocess
import sys

import psutil

from tests.browser.driver import CHECKOUT, Server, free_port, visitor

SHIPPED = ("finanomaly", "pages", "assets", ".streamlit", "app.py", "pyproject.toml", "README.md")
HEAVY = {"tensorflow", "keras", "sklearn", "scipy", "lightgbm", "altair", "xlsxwriter"}


def repository_of_the_working_tree(folder):
    folder.mkdir()
    unwanted = shutil.ignore_patterns("__pycache__", "secrets.toml")
    for source in (CHECKOUT / name for name in SHIPPED):
        if source.is_dir():
            shutil.copytree(source, folder / source.name, ignore=unwanted)
        else:
            shutil.copy(source, folder)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]):
        subprocess.run([*git, *command], cwd=folder, check=True, capture_output=True)
    return folder


def test_a_wheel_built_from_a_git_url_serves_the_dashboard(browser, tmp_path):
    source, site = repository_of_the_working_tree(tmp_path / "source"), tmp_path / "site"
    pip, offline = [sys.executable, "-m", "pip", "-q"], ["--no-deps", "--no-index"]
    url = f"git+{source.as_uri()}"
    subprocess.run([*pip, "wheel", *offline, "--no-build-isolation", url], cwd=tmp_path, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", *offline, "--no-compile", "--target", site, wheel], check=True)
    # Only the installed copy has this wording, so seeing it proves which copy is served.
    page = site / "finanomaly/dashboard/pages/statements.py"
    page.write_text(page.read_text("utf-8").replace("my files right?", "the wheel?"), "utf-8")

    port = free_port()
    command = [sys.executable, "-X", "importtime", site / "bin/finanomaly", "--port", str(port)]
    environment = {
        "PYTHONPATH": str(site),
        "STREAMLIT_SERVER_PORT": str(free_port()),
        "STREAMLIT_SERVER_HEADLESS": "false",
        "BROWSER": "echo A browser opened %s",
    }
    with (
        Server(tmp_path / "home", command, environment, port) as server,
        visitor(browser, server) as app,
    ):
        app.open()
        app.see("Did it read the wheel?")
        app.see("Untitled engagement")
        sockets = psutil.Process(server.process.pid).net_connections()
        assert {entry.laddr.ip for entry in sockets} == {"127.0.0.1"}

    assert f"A browser opened {server.url}" in server.log.read_text()
    imported = set(re.findall(r"^import time:.*\| +([\w.]+)$", server.log.read_text(), re.M))
    assert "finanomaly.ui.session" in imported
    assert not imported & (HEAVY | {"finanomaly.charts.theme"})
