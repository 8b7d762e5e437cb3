import base64
import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml
from starlette.applications import Starlette
from starlette.testclient import TestClient

from tests.support import ROOT, TRUEGYM, need_program
from truegym import BadInput
from truegym.deploy.folder import write_folder
from truegym.deploy.space import render_space
from truegym.envs import registry
from truegym.server.playground import page

FONT = "server/playground/static/inter.woff2"


@pytest.fixture(scope="module")
def files():
    return render_space("config")


def test_a_space_has_what_openenv_push_needs_and_nothing_private(files):
    assert {
        "openenv.yaml",
        "__init__.py",
        "client.py",
        "README.md",
        "pyproject.toml",
        "Dockerfile",
    } <= files.keys()
    assert not [
        name for name in files if name.split("/")[0] in ("tests", ".venv", ".git", "runs", "benchmarks")
    ]
    front_matter = yaml.safe_load(files["README.md"].decode().split("---")[1])
    assert (front_matter["sdk"], front_matter["app_port"], front_matter["base_path"]) == (
        "docker",
        8000,
        "/web",
    )
    assert yaml.safe_load(files["openenv.yaml"])["validation"]["types"]["tags"] == ["config"]
    assert b"ARG ENVS=config\n" in files["Dockerfile"]


def test_a_folder_with_other_content_is_left_alone(files, tmp_path):
    write_folder(files, tmp_path)
    write_folder(files, tmp_path)
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(BadInput, match=r"holds README\.md"):
        write_folder(files, tmp_path)
    assert (tmp_path / "README.md").read_text() == "mine"


# The Hub's rule for what is not in LFS or Xet: no binary file and none over 10 MiB, in any commit.
PRE_RECEIVE = """#!/bin/sh
while read -r old new ref; do
  git log --format= --numstat "$new" | grep '^-' && echo "contains binary files" && exit 1
  git ls-tree -rl "$new" | awk '$4 > 10 * 1024 * 1024' | grep . && echo "contains large files" && exit 1
done
exit 0
"""


def test_a_space_can_be_pushed_with_plain_git(files, tmp_path):
    remote, folder = tmp_path / "hub.git", tmp_path / "space"
    isolated = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}

    def git(*arguments, check=True):
        command = [
            need_program("git"),
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            *arguments,
        ]
        return subprocess.run(command, cwd=folder, env=isolated, capture_output=True, text=True, check=check)

    def commit_and_push():
        git("add", ".")
        git("commit", "-m", "Deploy truegym")
        return git("push", "--force", remote, "main", check=False)

    write_folder(files, folder)
    git("init", "--bare", remote)
    (remote / "hooks" / "pre-receive").write_text(PRE_RECEIVE)
    (remote / "hooks" / "pre-receive").chmod(0o755)
    git("init", "-b", "main")
    pushed = commit_and_push()
    assert pushed.returncode == 0, pushed.stderr
    assert set(git("--git-dir", remote, "ls-tree", "-r", "--name-only", "main").stdout.splitlines()) == set(
        files
    )
    (folder / "font.woff2").write_bytes((ROOT / FONT).read_bytes())
    assert "contains binary files" in commit_and_push().stderr


def test_a_spaces_page_serves_its_fonts_unchanged(files, tmp_path, monkeypatch):
    write_folder(files, tmp_path)
    assert not (tmp_path / FONT).exists()
    # Only the page decodes, so a binary file anywhere else would be lost to its reader.
    encoded = {os.path.dirname(name) for name in files if name.endswith(page.ENCODED_SUFFIX)}
    assert encoded == {os.path.dirname(FONT)}
    monkeypatch.setattr(page, "_HERE", tmp_path / "server" / "playground")
    font = TestClient(Starlette(routes=page.Page({}).build_routes())).get("/web/inter.woff2")
    assert (font.headers["content-type"], font.content) == ("font/woff2", (ROOT / FONT).read_bytes())


def test_another_packages_environment_is_refused():
    with pytest.raises(BadInput, match="another package"):
        render_space("toy")


def test_compose_accepts_our_file():
    command = [need_program("docker-compose"), "-f", ROOT / "compose.yaml", "config", "--services"]
    assert set(subprocess.check_output(command, text=True).split()) == set(registry.list_built_in())


class Hub(BaseHTTPRequestHandler):
    """As much of the Hub's API as a push uses."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        url, status, reply = f"http://127.0.0.1:{self.server.server_port}/spaces/me/gym", 200, {}
        if self.headers["Authorization"] != "Bearer hf_right":
            status, reply = 401, {"error": "Invalid credentials"}
        elif self.path == "/api/repos/create":
            self.server.created, reply = json.loads(body), {"url": url}
        elif "/preupload/" in self.path:
            mode = {"uploadMode": "regular", "shouldIgnore": False}
            reply = {"files": [{"path": file["path"], **mode} for file in json.loads(body)["files"]]}
        elif "/commit/" in self.path:
            added = [line["value"] for line in map(json.loads, body.splitlines()) if line["key"] == "file"]
            self.server.files = {file["path"]: base64.b64decode(file["content"]) for file in added}
            reply = {"commitUrl": f"{url}/commit/{'0' * 40}", "commitOid": "0" * 40}
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())


def test_push_uploads_the_folder_and_explains_a_wrong_token(files, tmp_path):
    def push(token):
        variables = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_TOKEN": token}
        variables |= {"HF_HOME": str(tmp_path / "home"), "HF_HUB_DISABLE_TELEMETRY": "1"}
        command = [*TRUEGYM, "space", "config", tmp_path / "space", "--push", "me/gym"]
        return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever).start()
        try:
            refused, pushed = push("hf_wrong"), push("hf_right")
        finally:
            hub.shutdown()
    assert (refused.returncode, pushed.returncode) == (1, 0), pushed.stderr
    assert "Invalid credentials" in refused.stderr and "Traceback" not in refused.stderr
    assert (hub.created["type"], hub.created["sdk"]) == ("space", "docker")
    assert hub.files == files
