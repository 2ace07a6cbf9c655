"""Each incident's cause is named, in the text and in the JSON. `check` has the format."""

import runpy

import pytest

from support.binary import ROOT

FOLDER = ROOT / "tests/incidents"
problems = runpy.run_path(str(FOLDER / "check"))["problems"]


@pytest.mark.parametrize("incident", sorted(FOLDER.glob("*/*.yaml")), ids=lambda path: path.stem)
def test_the_cause_is_named(incident, binary):
    assert "\n# verdict: " in incident.read_text() or "\n# names: " in incident.read_text()
    assert list(problems(str(binary), incident)) == []
