"""The package as a user gets it: built from the tracked files, and run outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from playwright.sync_api import expect
from pptx import Presentation

from tests.support.browsing import go_to, press, visit
from tests.support.pages import TITLES

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
PACKAGED = {"core": "howoften/core", "data": "howoften/data", "dashboard": "howoften/dashboard",
            "howoften": "howoften", ".streamlit": "howoften/theme"}  # fmt: skip


def call(*command, **options):
    subprocess.run(list(map(str, command)), check=True, capture_output=True, **options)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of its own, without the links that only editors need."""
    folder = tmp_path_factory.mktemp("source")
    unwanted = shutil.ignore_patterns("__pycache__", "secrets.toml", "core", "data", "dashboard")
    for name in PACKAGED:
        shutil.copytree(ROOT / name, folder / name, ignore=unwanted)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    shutil.copytree(source, folder / "copy")
    call(
        sys.executable,
        "-m",
        "build",
        "--wheel",
        "--no-isolation",
        "--outdir",
        folder,
        folder / "copy",
    )
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file_and_only_under_howoften(source, wheel):
    expected = {
        f"{target}/{path.relative_to(source / name).as_posix()}"
        for name, target in PACKAGED.items()
        for path in (source / name).rglob("*")
        if path.is_file()
    }
    assert {
        name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info" not in name
    } == expected


def for_this_machine(lines):
    return [each for each in map(Requirement, lines) if not each.marker or each.marker.evaluate()]


def test_the_pinned_requirements_satisfy_the_declared_ones():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    *pins, itself = (ROOT / "requirements.txt").read_text().splitlines()
    pinned = {pin.name: next(iter(pin.specifier)).version for pin in for_this_machine(pins)}
    assert itself == "-e ."
    for each in for_this_machine(declared):
        assert pinned[canonicalize_name(each.name)] in each.specifier


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_serves_every_page_of_the_demo_and_writes_a_deck(
    way, source, wheel, tmp_path, page, serve, monkeypatch
):
    if way == "git":
        if not shutil.which("git"):
            pytest.skip("needs git")
        shutil.copytree(source, repository := tmp_path / "repository")
        identity = (
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "commit.gpgsign=false",
        )
        for step in (("init",), ("add", "."), ("commit", "-m", "Test")):
            call("git", *identity, *step, cwd=repository)
    site = tmp_path / "site"
    what = wheel if way == "wheel" else f"git+{repository.as_uri()}"
    call(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        site,
        what,
    )

    # Without site processing the dependencies are found, but the editable checkout is not.
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(site), sysconfig.get_path("purelib")]))
    visit(page, serve(command=(sys.executable, "-S", "-m", "howoften")))
    press(page, "Try the demo")
    expect(page.locator(".st-key-lead")).to_contain_text("Tallivo is named in")
    expect(page.get_by_text("Simulated data")).to_be_visible()
    expect(page.get_by_test_id("stSidebar")).to_have_css("background-color", "rgb(244, 245, 249)")
    call(sys.executable, "-S", "-m", "howoften", "brand", "add", "Norvik", cwd=tmp_path)
    visit(page, page.url)
    # Git builds the same wheel, so one walk will do.
    for title in TITLES * (way == "wheel"):
        expect(go_to(page, title).locator(".st-key-lead")).to_be_visible()
        expect(page.get_by_test_id("stException")).to_have_count(0)
    with go_to(page, "Report").expect_download() as download:
        page.get_by_role("button", name="PowerPoint").click()
    assert len(Presentation(download.value.path()).slides) > 10
