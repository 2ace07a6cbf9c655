"""The quick versions of the runs in docs/resilience.md."""

import pytest

from golang import build, environment
from processes import run
from support.binary import ROOT


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    return build(ROOT / "tests" / "load", tmp_path_factory)


@pytest.mark.parametrize("transport", ["-http=false", "-http"])
@pytest.mark.parametrize("scenario", ["restarts", "flood", "dumps", "soak", "rotation"])
def test_under_load(load, scenario, transport):
    output = run(load, "-quick", "-time-limit=4m", transport, scenario, env=environment())
    assert output.splitlines()[-1].startswith("PASS")
