"""Inputs for the tests of the formats that are handed on."""

import os

from support.binary import ROOT
from support.command_line import as_list, health_check, kverdict, machine, node, write_files

NOW = "2026-03-10T12:00:00Z"
EXAMPLES = ROOT / "examples"
DUMPS = sorted(EXAMPLES.glob("*/dump.yaml"))

# What is put into a name and a quoted message, and how a reader should see it.
MARKUP = [
    "<script>document.title='ran'</script><img src=x.png>",
    "</td></style><!-- &amp; ]]> &{x}",
    "a|b \\| `c` ``` d`",
    "[e](f.html) ![g](h.png) **i** _j_ ~~k~~ $l$ {0}",
    "@someone #12 www.example.invalid http://example.invalid a@example.invalid :tada:",
    "1. - # Größe 節点",
]
SHOWN = {text: text for text in MARKUP} | {"a\x1b[2J\n# b\x00\u202e": r"a\x1b[2J\n# b\x00\u202e"}


def report(output, *paths, flags=(), command="explain", **options):
    files = [word for path in paths for word in ("-f", path)]
    timed = ["--now", NOW] if command != "lint" else []
    return kverdict(command, *files, *timed, "-o", output, *flags, **options)


def dump(directory, objects, name="dump.json"):
    return write_files(directory, {name: as_list(objects)}) / name


def failed_machine(text):
    """`text` is its name, its zone and what its provider said."""
    failed = machine("failed", joined=False, zone=text)
    failed["metadata"]["name"] = text
    failed["status"] = {"phase": "Failed", "errorReason": "CreateError", "errorMessage": text}
    return failed


def marked_up_dump(directory):
    """Its own name has a byte that is not UTF-8."""
    return dump(directory, [failed_machine(text) for text in SHOWN], os.fsdecode(b"a b\xff.json"))


def fleet(size, down=0):
    """A health check over Machines with their Nodes, of which the last `down` are not ready."""
    names = [f"w-{i:04}" for i in range(size)]
    nodes = [node(name, "True" if i < size - down else "False") for i, name in enumerate(names)]
    return [health_check(max_unhealthy=1), *map(machine, names), *nodes]


def zone_failure(output, directory):
    """Three Machines fail, where the limit is one."""
    check, *rest = fleet(3)
    check["spec"]["unhealthyConditions"][0]["status"] = "Unknown"
    path = dump(directory, [check, *rest])
    return report(output, path, command="what-if", flags=["--fail-zone", "eu-west-1a"])


def recovery_and_failures(output, directory):
    """A diff in which a blocked check recovers, and Machines with markup in their names appear."""
    old = dump(directory, fleet(3, down=2), "old.json")
    added = [failed_machine(text) for text in SHOWN]
    for failed in added:
        failed["metadata"]["namespace"] = "other"
    new = dump(directory, fleet(3) + added, "new.json")
    return kverdict("diff", old, new, "-o", output)
