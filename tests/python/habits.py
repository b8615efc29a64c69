"""What programs rely on, for the CRD `Toy` of `tests/it/stand_in.rs`. Running this file runs the checks."""

import copy
import inspect
import json
import pickle
from typing import TypedDict
from unittest import mock

import dill
import pulumi
import pulumi_crds
from google.protobuf.json_format import MessageToDict
from harness import run
from pulumi.runtime.mocks import MockMonitor
from pulumi_crds.toys import v1 as toys

ORIGINAL_REGISTER = MockMonitor.RegisterResource


def through(spec, read):
    """What a Toy sends for a spec, and the value of the output that `read` makes of the Toy."""
    seen = []
    sent = run(lambda: read(toys.Toy("toy", spec=spec)).apply(seen.append))
    return sent["toy"].inputs["spec"], seen[0]


def an_optional_output_is_read():
    assert through({"max_load": 1}, lambda toy: toy.spec.apply(lambda spec: (spec.max_load, spec.limit)))[1] == (
        1,
        None,
    )


def the_source_position_is_the_users_line():
    with mock.patch.object(MockMonitor, "RegisterResource", autospec=True, side_effect=ORIGINAL_REGISTER) as register:
        line = inspect.currentframe().f_lineno + 1
        run(lambda: toys.Toy("toy").urn)
    position = register.call_args.args[1].sourcePosition
    assert (position.uri.endswith("/habits.py"), position.line) == (True, line), position


def a_dynamic_provider_can_name_a_module():
    def create():
        return pulumi_crds.toys.v1.ToySpecArgs(max_load=2).max_load, toys.__name__

    assert dill.loads(dill.dumps(create, recurse=True))() == (2, "pulumi_crds.toys.v1")


def a_key_of_the_manifest_names_its_getter():
    spec = toys.outputs.ToySpec(max_load=1)
    with mock.patch.object(pulumi.log, "warn") as warn:
        assert (spec.get("max_load"), spec["max_load"], spec.get("limit"), spec.get("other", 3)) == (1, 1, None, 3)
        warn.assert_not_called()
        assert spec.get("maxLoad") is None
        assert "'max_load'" in warn.call_args.args[0]
        try:
            spec["maxLoad"]
        except KeyError:
            pass
        assert warn.call_count == 2


def a_field_named_values_is_a_getter_and_hinders_no_output():
    spec = {"match": [{"key": "a", "values": ["b"]}, {"key": "c"}]}
    for copied in (pulumi.Output.secret, lambda known: pulumi.Output.all(known)[0]):
        _, seen = through(spec, lambda toy, copied=copied: toy.spec.apply(copied))
        assert [(each.key, each.values) for each in seen["match"]] == [("a", ["b"]), ("c", None)]
    assert json.loads(
        through(spec, lambda toy: pulumi.Output.json_dumps(toy.spec.apply(lambda known: [known])))[1]
    ) == [spec]

    _, read = through(spec, lambda toy: toy.spec)
    assert copy.deepcopy(read) == pickle.loads(pickle.dumps(read)) == read
    assert through(read, lambda toy: toy.urn)[0] == spec


def an_editor_shows_limits_and_descriptions():
    assert "How much it holds. Default: `5`. Limits: at most 90." in toys.ToySpecArgs.__init__.__doc__
    assert ":param old_load: How much it held. Deprecated." in toys.ToySpecArgs.__init__.__doc__
    assert inspect.getsource(toys.Toy).count('"""A thing to play with.') == 3


def nulls_are_sent():
    expected = {"gate": {"until": None}, "slots": ["a", None]}
    raw = []
    with mock.patch.object(MockMonitor, "RegisterResource", autospec=True, side_effect=ORIGINAL_REGISTER) as register:
        for spec in (
            {**expected, "limit": None},
            toys.ToySpecArgs(gate=toys.ToySpecGateArgs(until=None), slots=["a", None]),
        ):
            run(lambda spec=spec: toys.Toy("toy", spec=spec).urn)
            raw.append(MessageToDict(register.call_args.args[1].object)["spec"])
    assert raw == [{**expected, "limit": None}, expected], raw


def the_items_of_an_open_list_keep_unknown_fields_and_their_getters():
    steps = [toys.ToySpecStepsArgs(step_name="a", keep_me=1), {"step_name": "b", "other": 2}]
    sent, names = through(
        {"steps": steps}, lambda toy: toy.spec.apply(lambda spec: [step.step_name for step in spec.steps])
    )
    assert sent == {"steps": [{"stepName": "a", "keep_me": 1}, {"stepName": "b", "other": 2}]}
    assert names == ["a", "b"]
    _, read = through({"steps": steps}, lambda toy: toy.spec.steps)
    assert read[1]["other"] == 2 and through({"steps": read}, lambda toy: toy.urn)[0] == sent


def a_field_that_the_provider_renames_is_read_back():
    sent, read = through({"schema_bits": {"x_kubernetes_list_type": "map"}}, lambda toy: toy.spec.schema_bits)
    assert (sent, read.x_kubernetes_list_type) == ({"schemaBits": {"x-kubernetes-list-type": "map"}}, "map")


def a_component_can_expose_a_resource():
    from pulumi.provider.experimental.analyzer import Analyzer

    class Args(TypedDict):
        name: str

    class Box(pulumi.ComponentResource):
        toy: pulumi.Output[toys.Toy]

        def __init__(self, name: str, args: Args, opts: pulumi.ResourceOptions | None = None): ...

    reference = Analyzer("box").analyze_component(Box).outputs["toy"].ref
    assert reference == "/kubernetes/v4.34.2/schema.json#/resources/kubernetes:toys.example.com%2Fv1:Toy"


for check in [each for each in list(globals().values()) if getattr(each, "__module__", "") == __name__][1:]:
    check()
