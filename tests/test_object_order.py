"""The order of objects changes no answer."""

import json
import random
import re

from support.answers import connect, decide_objects
from support.cases import all_cases


def results(answer):
    """A doubt names its document by position."""
    return re.sub(
        r"documents\[\d+\]", "a document", json.dumps(answer.get("results"), sort_keys=True)
    )


def test_shuffled_objects_give_the_same_results(server):
    shuffler = random.Random(7)
    compared = 0
    with connect(server) as channel:
        for case in (case for case in all_cases() if "objects" in case):
            objects = case["objects"]
            answer = decide_objects(channel, case, objects)
            if any(w["rule"] == "input.duplicate-object" for w in answer.get("warnings", [])):
                continue  # The later of two copies counts, so there the order is a fact.
            for order in (objects[::-1], *(shuffler.sample(objects, len(objects)) for _ in "ab")):
                again = decide_objects(channel, case, order)
                assert results(again) == results(answer), case["name"]
            compared += 1
    assert compared > 330
