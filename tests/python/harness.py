"""Runs programs against a generated SDK on Pulumi's mock engine."""

import asyncio
import collections.abc
import importlib
import pkgutil
import types
import typing
from unittest import mock

import pulumi
from google.protobuf.json_format import MessageToDict
from pulumi.runtime.mocks import MockMonitor

LOOP = asyncio.new_event_loop()

# One of the keys that the provider returns with underscores.
LIST_TYPE = "x-kubernetes-list-type"


def as_returned(value):
    if isinstance(value, dict):
        return {key.replace("-", "_") if key == LIST_TYPE else key: as_returned(item) for key, item in value.items()}
    return [as_returned(item) for item in value] if isinstance(value, list) else value


class Engine(pulumi.runtime.Mocks):
    """Records what each resource sends, and answers with the same, as the provider spells it."""

    def __init__(self):
        self.sent = {}
        asyncio.set_event_loop(LOOP)
        pulumi.runtime.set_mocks(self, preview=False)

    def new_resource(self, args):
        self.sent[args.name] = args
        return args.name, as_returned(args.inputs)

    def call(self, args):
        return {}, None


def run(program):
    """What the program's resources sent, by their names."""
    engine = Engine()
    pulumi.runtime.test(program)()
    return engine.sent


def requests(program):
    """The request that the engine got for each resource, by its name. Unlike the mocks, it shows nulls."""
    register = MockMonitor.RegisterResource
    with mock.patch.object(MockMonitor, "RegisterResource", autospec=True, side_effect=register) as calls:
        run(program)
    return {call.args[1].name: call.args[1] for call in calls.call_args_list}


def inputs(request):
    return MessageToDict(request.object)


def options_of(construct):
    """The options that a resource hands to Pulumi."""
    seen = []
    run(lambda: construct(pulumi.ResourceOptions(transformations=[lambda args: seen.append(args.opts)])) and None)
    return seen[0]


def import_all(package):
    """Imports every file of the package, and returns its resource classes."""
    resources = set()
    for found in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
        for member in list(vars(importlib.import_module(found.name)).values()):
            if isinstance(member, type) and "_kind" in vars(member) and issubclass(member, pulumi.Resource):
                resources.add(member)
    return resources


def fields(cls):
    """The Python name of each field, by its name on the wire."""
    return {member.fget._pulumi_name: name for name, member in vars(cls).items() if isinstance(member, property)}


def choices(hint):
    if typing.get_origin(hint) in (typing.Union, types.UnionType):
        return [each for member in typing.get_args(hint) for each in choices(member)]
    return [hint]


def arguments(cls, value, as_classes):
    names = fields(cls)
    hints = typing.get_type_hints(cls.__init__, localns={"Output": pulumi.Output, "T": typing.Any})
    return {
        names.get(wire, wire): written(hints.get(names.get(wire)), item, as_classes) for wire, item in value.items()
    }


def written(hint, value, as_classes):
    """A manifest's value as a program would write it."""
    for choice in choices(hint):
        if isinstance(value, dict) and hasattr(choice, "_pulumi_input_type"):
            given = arguments(choice, value, as_classes)
            return choice(**given) if as_classes else given
    for choice in choices(hint):
        origin, element = typing.get_origin(choice), typing.get_args(choice)[-1:]
        if isinstance(value, list) and origin is collections.abc.Sequence:
            return [written(element[0], item, as_classes) for item in value]
        if isinstance(value, dict) and origin is collections.abc.Mapping:
            return {key: written(element[0], item, as_classes) for key, item in value.items()}
    return value


def read(value):
    """An output as a manifest's value, through its getters."""
    if hasattr(value, "_pulumi_output_type"):
        pairs = ((wire, getattr(value, name)) for wire, name in fields(type(value)).items())
        return {wire: read(item) for wire, item in pairs if item is not None}
    if isinstance(value, dict):
        return {key: read(item) for key, item in value.items()}
    return [read(item) for item in value] if isinstance(value, list) else value


def round_trip(cls, manifest, as_classes):
    read_back = {}

    def program():
        resource = cls("sample", **arguments(cls._kind.args, manifest, as_classes))
        outputs = {wire: getattr(resource, name) for wire, name in fields(cls).items() if wire in manifest}
        return pulumi.Output.all(*(output.apply(remember(wire)) for wire, output in outputs.items()))

    def remember(wire):
        return lambda value: read_back.update({wire: value})

    sent = run(program)["sample"]
    assert sent.inputs == manifest, f"{cls.__name__} sent\n{sent.inputs}\nfor\n{manifest}"
    declared = {wire: value for wire, value in manifest.items() if wire in fields(cls)}
    assert read(read_back) == declared, f"{cls.__name__} read back\n{read(read_back)}\nfor\n{manifest}"


def replay(package, manifests):
    """Sends each manifest through its kind and its Patch, as classes and as dictionaries."""
    resources = import_all(package)
    for manifest in manifests:
        constants = sorted([manifest["apiVersion"], manifest["kind"]])
        classes = [cls for cls in resources if sorted(cls._kind.constants.values()) == constants]
        # The list of one kind may have the name of another.
        classes = [cls for cls in classes if not cls.__doc__.startswith("A list of ")]
        token = f"kubernetes:{manifest['apiVersion']}:{manifest['kind']}"
        assert sorted(cls._kind.token for cls in classes) == [token, f"{token}Patch"], classes
        for cls in classes:
            round_trip(cls, manifest, as_classes=True)
            round_trip(cls, manifest, as_classes=False)
    print(f"{len(manifests)} replayed")
