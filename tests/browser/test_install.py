"""The ways to deploy, each from nothing. There is no Docker engine here, so the Dockerfile's steps are replayed."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.driver import User
from tests.servers import ROOT, serving

pytestmark = pytest.mark.install


def new_environment(folder):
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    return {**os.environ, "PATH": f"{folder / 'venv' / 'bin'}:{os.environ['PATH']}", "PYTHONPATH": ""}


def draws_a_map(browser, address):
    user = User(browser, address)
    user.open()
    user.sample("Iris flowers")
    user.train()
    user.context.close()
    return not user.faults


def test_the_dockerfile_builds_a_healthy_server(browser, tmp_path):
    env, workdir, commands = new_environment(tmp_path), tmp_path, {}
    for step, text in re.findall(r"^([A-Z]+) (.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE):
        if step == "ENV":
            env |= dict(pair.replace("=/", f"={tmp_path}/").split("=") for pair in shlex.split(text))
        elif step == "WORKDIR":
            workdir = tmp_path / text.lstrip("/")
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
            commands[step] = text
    assert set(commands) == {"FROM", "USER", "VOLUME", "EXPOSE", "HEALTHCHECK", "CMD"}
    with serving(
        ["sh", "-c", commands["CMD"].replace("0.0.0.0", "127.0.0.1")], tmp_path, workdir, env
    ) as address:
        env["PORT"] = address.rsplit(":", 1)[1]
        subprocess.run(commands["HEALTHCHECK"].split("CMD ")[1], shell=True, env=env, check=True)
        assert draws_a_map(browser, address)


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
    env = new_environment(tmp_path)
    subprocess.run(["pip", "wheel", "--quiet", "--no-deps", ROOT], cwd=tmp_path, env=env, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"som_core"}
    assert not [name for name in names if "__pycache__" in name]
    subprocess.run(["pip", "install", "--quiet", "-c", ROOT / "requirements.txt", wheel], env=env, check=True)
    assert does_the_main_job(browser, env, tmp_path, applications)
    subprocess.run(["pip", "uninstall", "--quiet", "--yes", "som-explorer"], env=env, check=True)
    subprocess.run(["pip", "install", "--quiet", f"git+{ROOT.as_uri()}"], env=env, check=True)
    assert does_the_main_job(browser, env, tmp_path, applications)
