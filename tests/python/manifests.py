"""Prints the objects in YAML files and folders as one JSON list, for a program in another language."""

import json
import sys
from pathlib import Path

import yaml


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [without_nulls(item) for item in value]
    return value


# YAML 1.1 gives a bare `=` and a date types of their own, where kubectl sends text.
for tag in ("value", "timestamp"):
    yaml.SafeLoader.add_constructor(f"tag:yaml.org,2002:{tag}", yaml.SafeLoader.construct_yaml_str)

objects = []
for root in map(Path, sys.argv[1:]):
    for path in sorted(root.rglob("*.y*ml")) if root.is_dir() else [root]:
        for document in yaml.safe_load_all(path.read_text()):
            if isinstance(document, dict) and document.get("kind") not in (None, "CustomResourceDefinition"):
                objects.append(without_nulls({**document, "status": None}))
json.dump(objects, sys.stdout)
