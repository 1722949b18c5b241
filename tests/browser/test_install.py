"""The ways to deploy, each from nothing. There is no Docker engine here, so the Dockerfile's steps are replayed."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.driver import User
from tests.servers import ROOT, Server, serving
from tests.services import IF_ROOT, open_folder, tls_proxy

pytestmark = pytest.mark.install
PASSWORD = "open sesame"


def new_environment(folder, python=sys.executable):
    subprocess.run([python, "-m", "venv", folder / "venv"], check=True)
    return {**os.environ, "PATH": f"{folder / 'venv' / 'bin'}:{os.environ['PATH']}", "PYTHONPATH": ""}


def python_for_anyone():
    """This one may lie in root's home."""
    own = Path(sys.executable).resolve()
    return own if not IF_ROOT or all(each.stat().st_mode & 1 for each in own.parents) else "/usr/bin/python3"


def replay_dockerfile(root):
    """Build with `root` for `/`. Returns the environment, the working folder, and the steps that are for running."""
    env, workdir, steps = new_environment(root, python_for_anyone()), root, {}
    (root / "tmp").mkdir()
    (root / "tmp").chmod(0o1777)
    for step, text in re.findall(r"^([A-Z]+) (.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE):
        if step == "ENV":
            env |= dict(pair.replace("=/", f"={root}/").split("=") for pair in shlex.split(text))
        elif step == "WORKDIR":
            workdir = root / text.lstrip("/")
            workdir.mkdir()
        elif step == "COPY":
            *sources, target = text.split()
            for source in map(ROOT.joinpath, sources):
                if source.is_dir():
                    shutil.copytree(source, workdir / target, ignore=shutil.ignore_patterns("__pycache__"))
                else:
                    shutil.copy(source, workdir / target)
        elif step == "RUN":
            subprocess.run(text, shell=True, cwd=workdir, env=env, check=True)
        else:
            steps[step] = text
    assert set(steps) == {"FROM", "USER", "VOLUME", "EXPOSE", "HEALTHCHECK", "CMD"}
    return env, workdir, steps


def test_the_container_serves_a_team_behind_a_tls_proxy_under_a_prefix(browser, applications, tmp_path):
    with open_folder() as root:
        env, workdir, steps = replay_dockerfile(root)
        compiled, uid = set(root.rglob("*.nbc")), IF_ROOT and int(steps["USER"])
        command = ["sh", "-c", steps["CMD"].replace("0.0.0.0", "127.0.0.1")]
        server = Server(root, command, workdir, env, uid, url_prefix="/som", password=PASSWORD)
        with server, tls_proxy(tmp_path, server, "/som") as address:
            assert psutil.Process(server.process.pid).uids().effective != 0
            subprocess.run(
                steps["HEALTHCHECK"].split("CMD ")[1], shell=True, env=server.env, user=uid, check=True
            )
            share_with_a_colleague(browser, address, applications)
            usage = subprocess.check_output(
                ["som-explorer", "usage"], env=server.env, user=uid, cwd=root, text=True
            )
            assert len(usage.splitlines()) == 3
            server.process.terminate()
            assert server.process.wait(30) == 0
        assert compiled == set(root.rglob("*.nbc")) != set()
        assert not re.search(f"Traceback|ERROR|/shared/|{PASSWORD}", server.log.read_text())


def signed_in(browser, address, link):
    user = User(browser, address, ignore_https_errors=True)
    user.page.goto(link)
    for typed in ("wrong", PASSWORD):
        assert user.page.request.get(f"{address}/_dash-layout").status == 401
        user.page.get_by_label("Password").fill(typed)
        user.press("Sign in")
    expect(user.page.get_by_role("navigation")).to_be_visible()
    user.faults[:] = [fault for fault in user.faults if "status of 401" not in fault]
    return user


def share_with_a_colleague(browser, address, table):
    owner = signed_in(browser, address, address)
    owner.upload(table)
    owner.train()
    (cookie,) = owner.context.cookies()
    assert (cookie["secure"], cookie["httpOnly"], cookie["path"]) == (True, True, "/som")
    owner.go("Share & export")
    owner.press("Share")
    guest = signed_in(browser, address, owner.page.get_by_label("Read-only link").input_value())
    guest.wait_for_map()
    guest.go("Outliers")
    expect(guest.column(0).first).to_have_text("1")
    assert len(guest.download()) == 75
    owner.press("Stop sharing")
    expect(owner.page.get_by_label("Read-only link")).to_have_count(0)
    guest.page.reload()
    expect(guest.page.get_by_text("no longer shared")).to_be_visible()
    for user in (owner, guest):
        user.context.close()
    assert owner.faults + guest.faults == []


def does_the_main_job(browser, env, folder, table):
    with serving(["som-explorer", "serve", table], folder, folder, env) as address:
        user = User(browser, address)
        user.open(re.search(r"/open/\S+", (folder / "log").read_text())[0])
        user.train()
        user.go("Outliers")
        expect(user.column(0).first).to_have_text("1")
        listed = len(user.download())
        user.go("Share & export")
        report = user.saved("Report with rows").read_text()
        user.context.close()
    return (listed, user.faults, "Methods" in report) == (75, [], True)


def test_the_wheel_and_a_git_install_add_one_name_and_do_the_main_job(browser, applications, tmp_path):
    env = new_environment(tmp_path) | {"NUMBA_OPT": "0"}  # each install compiles the kernels; this is quicker
    subprocess.run(["pip", "wheel", "--quiet", "--no-deps", ROOT], cwd=tmp_path, env=env, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"som_core"}
    assert not [name for name in names if "__pycache__" in name]
    subprocess.run(
        ["pip", "install", "--quiet", "--no-compile", "-c", ROOT / "requirements.txt", wheel],
        env=env,
        check=True,
    )
    assert does_the_main_job(browser, env, tmp_path, applications)
    subprocess.run(["pip", "uninstall", "--quiet", "--yes", "som-explorer"], env=env, check=True)
    subprocess.run(["pip", "install", "--quiet", f"git+{ROOT.as_uri()}"], env=env, check=True)
    assert does_the_main_job(browser, env, tmp_path, applications)
