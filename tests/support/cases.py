"""The cases in tests/acceptance/cases and tests/cases, whose format tests/README.md describes."""

import importlib.machinery
import importlib.util
import json

import yaml

from support.binary import ROOT


def _load_checker():
    loader = importlib.machinery.SourceFileLoader("check", str(ROOT / "tests/acceptance/check"))
    module = importlib.util.module_from_spec(importlib.util.spec_from_loader("check", loader))
    loader.exec_module(module)
    return module


class _Loader(yaml.CSafeLoader):
    """Leaves times as the strings that JSON has."""


_Loader.add_constructor("tag:yaml.org,2002:timestamp", _Loader.construct_yaml_str)

checker = _load_checker()


def load_yaml(text):
    return yaml.load(text, _Loader)


def all_cases():
    """An entry whose only key is `shared` holds anchors for the cases after it."""
    cases = checker.load(ROOT / "tests/acceptance/cases", "")
    for file in sorted((ROOT / "tests/cases").glob("*.yaml")):
        cases += [case for case in load_yaml(file.read_text()) if list(case) != ["shared"]]
    return json.loads(json.dumps(cases))
