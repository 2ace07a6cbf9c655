"""The manual's `console` blocks show what the commands print, and its links lead somewhere."""

import os
import re
import subprocess

import pytest

from support.binary import ROOT
from support.examples import RPCS

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), ROOT / "tests/README.md"]


def name_of(page):
    return str(page.relative_to(ROOT))


def shown_commands():
    """Each `$ kverdict ...` with the lines below it, in which `...` stands for any lines."""
    for page in PAGES:
        for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.M | re.S):
            for shown in re.split(r"^\$ ", block, flags=re.M)[1:]:
                command, *output = shown.rstrip("\n").split("\n")
                while command.endswith("\\"):
                    command = command[:-1] + output.pop(0)
                if re.match(r"(build/)?kverdict ", command):
                    yield pytest.param(command, output, id=f"{name_of(page)}: {command}")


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


def links(page):
    """The file and the anchor of each link that stays in the repository."""
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists(), target
        assert not anchor or anchor in anchors(target), f"{target}#{anchor}"


def test_the_readme_lists_every_guide():
    listed = {target for target, _ in links(ROOT / "README.md")}
    assert set(ROOT.glob("docs/*.md")) - listed == set()


def test_every_page_is_within_two_links_of_the_readme():
    listed = {target for target, _ in links(ROOT / "README.md")} & set(PAGES)
    further = {target for page in listed for target, _ in links(page)}
    assert set(PAGES) - listed - further - {ROOT / "README.md"} == set()


def test_the_pages_that_the_source_names_exist():
    sources = [
        path
        for folder in ("proto", "include", "src", "service", "deploy", "cmake", "bench")
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and path.suffix != ".pyc"
    ]
    named = {
        page
        for path in sources
        for page in re.findall(r"(?<![\w/])docs/[\w/-]+\.md", path.read_text(errors="replace"))
    }
    assert named
    assert {page for page in named if not (ROOT / page).exists()} == set()


def test_the_files_that_the_architecture_names_exist():
    page = (ROOT / "docs/architecture.md").read_text()
    named = set(re.findall(r"`([\w/]+\.(?:cc|h|py|go|proto|cmake))`", page))
    files = [
        str(path)
        for folder in ("proto", "src", "service", "clients", "exporter", "cmake", "tests")
        for path in (ROOT / folder).rglob("*.*")
    ]
    assert named
    assert {name for name in named if not any(f.endswith(f"/{name}") for f in files)} == set()


def test_every_example_is_shown_in_the_manual():
    commands = " ".join(shown.values[0] for shown in shown_commands())
    assert {path.name for path in (ROOT / "examples").iterdir()} == set(RPCS)
    for name, rpc in RPCS.items():
        assert f"explain -f examples/{name}/dump.yaml" in commands
        assert f"call {rpc} -f examples/{name}/request.yaml" in commands
