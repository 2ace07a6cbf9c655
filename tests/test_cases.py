"""Every case gives its expected answer, in-process and through a socket."""

import pytest

from support.answers import needs_the_command_line, problems_through
from support.cases import all_cases, checker

CASES = all_cases()
# Starting a process costs more than a decision, so `--server` takes only a share of the cases.
WITH_THE_FLAG = [
    case for index, case in enumerate(CASES) if needs_the_command_line(case) or index % 20 == 0
]


def each_of(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case["name"])


def test_names_are_unique():
    assert len({case["name"] for case in CASES}) == len(CASES)


@each_of(CASES)
def test_in_process(case, binary):
    assert checker.run(case, str(binary), []) == [], case["why"]


@each_of([case for case in CASES if not needs_the_command_line(case)])
def test_through_a_socket(case, channel):
    assert problems_through(channel, case) == [], case["why"]


@each_of(WITH_THE_FLAG)
def test_with_the_server_flag(case, binary, server):
    assert checker.run(case, str(binary), ["--server", server.address]) == [], case["why"]
