"""A plugin for mypy that names the wrong key of a nested dictionary.

Where a dictionary is one of several things that an argument may be, mypy only says that the whole argument does not
fit. To have the key named, list this module under `plugins` in mypy's configuration. One serves all generated packages.
"""

import difflib
from collections.abc import Iterator
from importlib import import_module
from typing import Any

# A checker that is given the SDK's folder must neither read mypy's own source, nor miss it where it is not installed.
codes: Any = import_module("mypy.errorcodes")
nodes: Any = import_module("mypy.nodes")
plugins: Any = import_module("mypy.plugin")
types: Any = import_module("mypy.types")

# A message, the expression that it is about, and mypy's code for such an error.
Fault = tuple[str, Any, Any]


def _alternatives(expected: Any) -> list[Any]:
    expected = types.get_proper_type(expected)
    if isinstance(expected, types.UnionType):
        return [each for member in expected.items for each in _alternatives(member)]
    return [expected]


def _elements(choices: list[Any], container: str) -> list[Any]:
    """The type of the elements, for each choice that is such a container."""
    return [each.args[-1] for each in choices if isinstance(each, types.Instance) and each.type.has_base(container)]


def _faults(value: Any, expected: Any) -> Iterator[Fault]:
    """The wrong keys of the dictionaries that are written in place, where only one type can be meant."""
    choices = _alternatives(expected)
    if any(isinstance(each, types.AnyType) for each in choices):
        return
    if isinstance(value, (nodes.ListExpr, nodes.TupleExpr)):
        sequences = _elements(choices, "typing.Sequence")
        if len(sequences) == 1:
            for item in value.items:
                yield from _faults(item, sequences[0])
    elif isinstance(value, nodes.DictExpr):
        maps = _elements(choices, "typing.Mapping")
        objects = [each for each in choices if isinstance(each, types.TypedDictType)]
        if len(objects) == 1 and not maps:
            yield from _faults_of_object(value, objects[0])
        elif len(maps) == 1 and not objects:
            for key, item in value.items:
                # An entry without a key is `**other`.
                if key is not None:
                    yield from _faults(item, maps[0])


def _faults_of_object(value: Any, expected: Any) -> Iterator[Fault]:
    owner = f'TypedDict "{expected.fallback.type.name}"'
    entries = [(key, item) for key, item in value.items if isinstance(key, nodes.StrExpr)]
    for key, item in entries:
        if key.value in expected.items:
            yield from _faults(item, expected.items[key.value])
        else:
            similar = difflib.get_close_matches(key.value, list(expected.items), n=1)
            advice = f'; did you mean "{similar[0]}"?' if similar else ""
            yield f'Extra key "{key.value}" for {owner}{advice}', key, codes.TYPEDDICT_UNKNOWN_KEY
    if len(entries) == len(value.items):
        for name in sorted(expected.required_keys - {key.value for key, _ in entries}):
            yield f'Missing key "{name}" for {owner}', value, codes.TYPEDDICT_ITEM


def _report_keys(call: Any) -> Any:
    """Reports the wrong keys of a call. An argument that has one then takes anything, so it gets no second error."""
    signature = call.default_signature
    accepted = list(signature.arg_types)
    for position, values in enumerate(call.args):
        # For `**arguments`, mypy gives the whole dictionary as the value of each parameter.
        for value in (value for value in values if not _is_unpacked(value, call.context)):
            for message, place, code in _faults(value, signature.arg_types[position]):
                call.api.fail(message, place, code=code)
                accepted[position] = types.AnyType(types.TypeOfAny.from_error)
    return signature.copy_modified(arg_types=accepted)


def _is_unpacked(value: Any, call: Any) -> bool:
    arguments = zip(call.args, call.arg_kinds, strict=True) if isinstance(call, nodes.CallExpr) else ()
    return any(argument is value and kind.is_star() for argument, kind in arguments)


class _KeyPlugin(plugins.Plugin):  # type: ignore[misc, unused-ignore]
    def get_function_signature_hook(self, fullname: str) -> Any:
        package = fullname.partition(".")[0]
        is_generated = self.lookup_fully_qualified(f"{package}._runtime.Nested") is not None
        return _report_keys if is_generated else None


def plugin(_mypy_version: str) -> Any:
    return _KeyPlugin
