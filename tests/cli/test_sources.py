"""The file and line of each subject, which only the text shows."""

import json
import re
import tarfile

import pytest
import yaml

from support.command_line import as_list, explain, health_check, node, write_files

NAMES = ["first", "second", "third"]


def sources(outcome):
    """Each health check's name, with the source that is printed under its row."""
    rows = re.findall(r"^(first|second|third) .*?^  Source:\s+(\S+)", outcome.out, re.M | re.S)
    return dict(rows)


def objects(padding=0):
    """Each begins with a key that nothing else has, so that a search finds its first line."""
    made = []
    for name in NAMES:
        made += [{**node(f"{name}-{i}"), "pad": "x" * 2000} for i in range(padding)]
        made.append({f"at-{name}": 1, **health_check(name)})
    return made


def line_of(text, name):
    before = text[: text.index(f"at-{name}")]
    if before.endswith('"'):
        before = before[: before.rindex("{")]
    return before.count("\n") + 1


def as_yaml(value):
    return yaml.safe_dump(value, sort_keys=False)


FORMS = {
    "json list": lambda items: json.dumps(as_list(items), indent=4),
    "json array with other values": lambda items: json.dumps([None, 1, *items], indent=1),
    "json lines": lambda items: "\n\n".join(map(json.dumps, items)),
    "yaml list": lambda items: "# note\n" + as_yaml(as_list(items)),
    "yaml sequence": lambda items: as_yaml([None, *items]),
    "yaml documents": lambda items: "---\n---\n# note\n".join(map(as_yaml, items)),
    "crlf": lambda items: as_yaml(as_list(items)).replace("\n", "\r\n"),
}


@pytest.mark.parametrize("padding", [0, 200], ids=["short", "long"])
@pytest.mark.parametrize("form", FORMS)
def test_verbose_text_gives_each_subjects_line(tmp_path, form, padding):
    text = FORMS[form](objects(padding))
    path = write_files(tmp_path, {"dump": text}) / "dump"
    outcome = explain(path, "-v", output="text")
    assert sources(outcome) == {name: f"{path}:{line_of(text, name)}" for name in NAMES}


def test_an_archive_member_is_named_within_its_archive(tmp_path):
    text = FORMS["yaml list"](objects())
    write_files(tmp_path, {"checks.yaml": text})
    with tarfile.open(tmp_path / "a.tgz", "w:gz") as archive:
        archive.add(tmp_path / "checks.yaml", "in/checks.yaml")
    outcome = explain(tmp_path / "a.tgz", "-v", output="text")
    expected = f"{tmp_path}/a.tgz/in/checks.yaml:{line_of(text, 'third')}"
    assert sources(outcome)["third"] == expected


def test_a_list_within_a_list_gives_no_line_and_shifts_none(tmp_path):
    first, second, third = objects()
    text = json.dumps(as_list([as_list([first, second]), third]), indent=2)
    path = write_files(tmp_path, {"dump": text}) / "dump"
    found = sources(explain(path, "-v", output="text"))
    assert (found["second"], found["third"]) == (str(path), f"{path}:{line_of(text, 'third')}")


def test_an_invalid_subject_shows_its_source_unasked_but_not_to_programs(tmp_path):
    checks = [health_check("first"), health_check("second", max_unhealthy="many")]
    path = write_files(tmp_path, {"dump": FORMS["json lines"](checks)}) / "dump"
    outcome = explain(path, output="text")
    assert outcome.out.count("Source:") == 1
    assert sources(outcome) == {"second": f"{path}:3"}
    assert str(path) not in explain(path, "-v").out


@pytest.mark.parametrize(("name", "width"), [("検査検査検査", 12), ("e\u0301" * 6, 6)])
def test_columns_line_up_by_display_width(name, width):
    lines = explain([health_check(name), health_check("plain")], output="text").out.splitlines()
    odd, plain = (next(x for x in lines if x.startswith(each)) for each in (name, "plain"))
    assert odd.replace(name, "?" * width).index("allowed") == plain.index("allowed")
