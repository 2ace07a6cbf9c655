"""Every case gives its expected answer, in-process and through a socket."""

import pytest

from support.cases import all_cases, checker

CASES = all_cases()
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])


def test_names_are_unique():
    assert len({case["name"] for case in CASES}) == len(CASES)


@each_case
def test_in_process(case, binary):
    assert checker.run(case, str(binary), []) == [], case["why"]


@each_case
def test_through_a_socket(case, binary, server):
    assert checker.run(case, str(binary), ["--server", server.address]) == [], case["why"]
