"""The package as it is installed, and its manuals."""

import doctest
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from gameparlor import __version__
from tools.harness import BIN

ROOT = Path(__file__).parents[1]
COMMANDS = ["boggle", "dicey", "mboggle", "parlor", "parlor-admin", "parlor-server"]


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


@pytest.mark.parametrize("command", COMMANDS)
def test_the_manual_and_help_have_the_same_options(run, command):
    status, text, _ = run(command, "--help")
    in_help = set(re.findall(r"(?m)(?:^  |, )(--?[A-Za-z][\w-]*)", text))
    items = re.findall(r"(?m)^\.It Fl (.*)", (ROOT / "man" / f"{command}.6").read_text())
    flags = (flag for item in items for flag in re.findall(r"(?:^|, (?:Fl )?)(-[\w-]+|\w\b)", item))
    assert (status, in_help) == (0, {f"-{flag}" for flag in flags})
    assert run(command, "--version") == (0, f"{command} {__version__}\n", "")


@needs("mandoc")
@pytest.mark.parametrize("command", COMMANDS)
def test_the_manual_is_well_formed(command):
    subprocess.run(["mandoc", "-T", "lint", f"man/{command}.6"], cwd=ROOT, check=True)


@needs("systemd-analyze")
def test_the_systemd_unit_is_valid(tmp_path):
    unit = (
        (ROOT / "docs/parlor-server.service").read_text().replace("/opt/gameparlor/bin", str(BIN))
    )
    (path := tmp_path / "parlor-server.service").write_text(unit)
    verified = subprocess.run(["systemd-analyze", "verify", "--man=no", path], capture_output=True)
    assert verified.returncode == 0
    assert path.name.encode() not in verified.stderr
    rate = ["systemd-analyze", "security", "--offline=true", "--threshold=20", path]
    subprocess.run(rate, check=True, capture_output=True)


def test_the_python_examples_are_true():
    result = doctest.testfile(str(ROOT / "docs/batch.md"), module_relative=False)
    assert result.attempted
    assert not result.failed


def as_from_a_zip(folder):
    """A zip has a small file where the checkout has a link."""
    for part in ("src", "data", "man"):
        shutil.copytree(ROOT / part, folder / part, symlinks=True)
    for name in ("pyproject.toml", "README.md", "LICENSE", "CHANGELOG.md"):
        shutil.copy(ROOT / name, folder)
    link = folder / "src/gameparlor/boggle/words/data"
    target = str(link.readlink())
    link.unlink()
    link.write_text(target)
    return folder


@pytest.mark.parametrize("source", [lambda _: ROOT, as_from_a_zip])
def test_a_wheel_built_from_the_sdist_has_everything(tmp_path, run, source):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path]
    build.append(source(tmp_path / "source"))
    subprocess.run(build, check=True, capture_output=True)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as sdist:
        assert not any(member.issym() for member in sdist)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site := tmp_path / "site")
    assert len(list(site.glob("*.data/data/share/man/man6/*.6"))) == len(COMMANDS)
    assert len(list(site.glob("gameparlor/dicey/files/wav/*.wav"))) == 14
    assert (site / "gameparlor/boggle/words/data/notices/SCOWL").exists()
    installed = {"PYTHONPATH": str(site)}
    assert str(site) in run("python", "-c", "import gameparlor as g; print(g)", **installed)[1]
    assert "tear\n" in run("boggle", "-b", "--builtin", "tear" + "x" * 12, **installed)[1]
    assert run("dicey", "--advise", "1r 2r 3r 4r 5r", **installed)[1].startswith("score ")
