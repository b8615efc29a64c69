"""Prints the values files of the charts in the arguments, and a misspelling of each key in their first two levels."""

import json
import pathlib
import re
import sys

import yaml


class Loader(yaml.CSafeLoader):
    """Helm has no type for a date."""


Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def load(path):
    """Helm turns values into JSON, where a key such as 9000 is a string."""
    return json.loads(json.dumps(yaml.load(path.read_text(encoding="utf-8"), Loader) or {}))


def misspelt(key, siblings):
    """The key with two letters swapped, as a typist would."""
    swaps = (key[:at] + key[at + 1] + key[at] + key[at + 2 :] for at in range(len(key) // 2, len(key) - 1))
    return next((swap for swap in swaps if swap not in siblings), key + key[-1])


def cases(chart):
    for file in sorted([*chart.glob("ci/*.yaml"), *chart.glob("examples/*/*values.yaml"), *chart.glob("values*.yaml")]):
        yield {"name": str(file.relative_to(chart)), "misspelt": False, "values": load(file)}
    defaults = load(chart / "values.yaml")
    for key, value in defaults.items():
        yield {"name": key, "misspelt": True, "values": {misspelt(key, defaults): None}}
        for inner in value if isinstance(value, dict) else ():
            yield {"name": f"{key}.{inner}", "misspelt": True, "values": {key: {misspelt(inner, value): None}}}


found = []
for chart in map(pathlib.Path, sys.argv[1:]):
    module = re.sub("[^a-z0-9]", "_", load(chart / "Chart.yaml")["name"])
    found += [{"module": module, "python": repr(case["values"]), **case} for case in cases(chart)]
print(json.dumps(found))
