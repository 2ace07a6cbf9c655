"""The manual's `console` blocks show what the commands print, and its links lead somewhere."""

import os
import re
import subprocess

import pytest

from support.binary import ROOT
from support.examples import RPCS

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "tests/README.md"]


def shown_commands():
    """Each `$ kverdict ...` with the lines below it, in which `...` stands for any lines."""
    for page in PAGES:
        for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.M | re.S):
            for shown in re.split(r"^\$ ", block, flags=re.M)[1:]:
                command, *output = shown.rstrip("\n").split("\n")
                while command.endswith("\\"):
                    command = command[:-1] + output.pop(0)
                if re.match(r"(build/)?kverdict ", command):
                    yield pytest.param(command, output, id=f"{page.name}: {command}")


@pytest.mark.parametrize(("command", "output"), list(shown_commands()))
def test_a_command_prints_what_is_shown(command, output, binary):
    printed = subprocess.run(
        ["bash", "-c", command.removeprefix("build/")],
        cwd=ROOT,
        env={**os.environ, "PATH": f"{binary.parent}:{os.environ['PATH']}"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    ).stdout
    pattern = "".join("(.*\n)*?" if s.strip() == "..." else re.escape(s) + "\n" for s in output)
    assert re.fullmatch(pattern, printed), printed


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.S)
    for path, anchor in set(re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []


def test_every_example_is_shown_in_the_manual():
    commands = " ".join(shown.values[0] for shown in shown_commands())
    assert {path.name for path in (ROOT / "examples").iterdir()} == set(RPCS)
    for name, rpc in RPCS.items():
        assert f"explain -f examples/{name}/dump.yaml" in commands
        assert f"call {rpc} -f examples/{name}/request.yaml" in commands
