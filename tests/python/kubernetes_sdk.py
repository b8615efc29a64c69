"""What the SDK of the built-in API must do beyond its types. Importing this file runs the checks."""

import importlib
import json
import os
import sys

import pulumi
import pulumi_kubernetes as k8s
from harness import options_of, run

SECRET = "4dabf18193072939515e22adb298388d"


def raises(kind, text, action):
    try:
        action()
    except kind as error:
        assert text in str(error), error
    else:
        raise AssertionError(f"nothing raised {text!r}")


def groups_load_lazily():
    assert not [name for name in sys.modules if name.startswith("pulumi_kubernetes.") and "._" not in name]
    assert k8s.apps.v1.Deployment
    assert "pulumi_kubernetes.batch" not in sys.modules and "pulumi_kubernetes.apps.v1.DaemonSet" not in sys.modules


def importing_a_file_does_not_hide_its_class():
    module = importlib.import_module("pulumi_kubernetes.core.v1.Pod")
    assert k8s.core.v1.Pod is module.Pod
    assert k8s.core.v1.outputs.ServiceSpecType is k8s.core.v1.ServiceSpecType


def typed_dicts_know_their_required_keys():
    assert k8s.core.v1.ContainerArgsDict.__required_keys__ == {"name"}


def structs_without_fields_have_classes():
    assert vars(k8s.scheduling.v1alpha2.BasicSchedulingPolicyArgs()) == {}


def both_constructor_forms_send_the_same():
    metadata = {"generate_name": "a", "labels": {"keep_me": "b"}}

    def program():
        k8s.core.v1.ConfigMap("fields", metadata=metadata, api_version="ignored")
        k8s.core.v1.ConfigMap(resource_name="object", args=k8s.core.v1.ConfigMapInitArgs(metadata=metadata))

    sent = run(program)
    expected = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"generateName": "a", "labels": {"keep_me": "b"}}}
    assert sent["fields"].inputs == sent["object"].inputs == expected


def wrong_calls_say_what_is_wrong():
    raises(TypeError, "'role_ref'", lambda: k8s.rbac.v1.RoleBinding("a"))
    raises(TypeError, "'dataa'", lambda: k8s.core.v1.ConfigMap("a", dataa={}))
    raises(TypeError, "ResourceOptions", lambda: k8s.core.v1.ConfigMap("a", {"data": {}}))


def get_reads_by_id():
    sent = run(lambda: k8s.rbac.v1.RoleBinding.get("existing", "default/admins").id)
    assert (sent["existing"].resource_id, sent["existing"].inputs) == ("default/admins", {})


def secrets_stay_secret():
    for cls in (k8s.core.v1.Secret, k8s.core.v1.SecretPatch):
        assert SECRET in run(lambda cls=cls: cls("s", string_data={"a": "b"}).id)["s"].inputs["stringData"]
        secret_outputs = options_of(lambda opts, cls=cls: cls("s", opts)).additional_secret_outputs
        assert secret_outputs == ["data", "stringData"]


def resources_ask_for_the_providers_release():
    assert options_of(lambda opts: k8s.core.v1.Pod("p", opts)).version == "4.34.2"


def keys_are_translated_inside_unions():
    schema = {"type": "array", "items": {"min_length": 1}, "additional_properties": {"max_items": 2}}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"open_apiv3_schema": schema}}
    spec = {"group": "a.b", "names": {"kind": "A", "plural": "as"}, "scope": "Cluster", "versions": [version]}
    sent = run(lambda: k8s.apiextensions.v1.CustomResourceDefinition("crd", spec=spec).id)["crd"]
    expected = {"type": "array", "items": {"minLength": 1}, "additionalProperties": {"maxItems": 2}}
    assert sent.inputs["spec"]["versions"][0]["schema"]["openAPIV3Schema"] == expected


def the_provider_sends_strings_and_reads_the_environment():
    os.environ.update(PULUMI_K8S_DELETE_UNREACHABLE="true", PULUMI_K8S_CLIENT_BURST="7")

    def program():
        client = k8s.KubeClientSettingsArgs(qps=1.5)
        k8s.Provider("p", context="dev", kube_client_settings=client, helm_release_settings={"plugins_path": "a"})

    sent = run(program)["p"]
    assert (sent.typ, sent.inputs["context"]) == ("pulumi:providers:kubernetes", "dev")
    assert sent.inputs["deleteUnreachable"] == "true"
    assert json.loads(sent.inputs["kubeClientSettings"]) == {"burst": 7, "qps": 1.5}
    assert json.loads(sent.inputs["helmReleaseSettings"]) == {"pluginsPath": "a"}


def custom_resources_take_any_kind():
    def program():
        k8s.apiextensions.CustomResource("a", "a.b/v1", "A", {"keep_me": 1}, {"generate_name": "a"})
        k8s.apiextensions.CustomResourcePatch("b", "a.b/v1", "A", metadata=k8s.meta.v1.ObjectMetaPatchArgs(name="a"))

    sent = run(program)
    assert (sent["a"].typ, sent["b"].typ) == ("kubernetes:a.b/v1:A", "kubernetes:a.b/v1:APatch")
    header = {"apiVersion": "a.b/v1", "kind": "A"}
    assert sent["a"].inputs == {**header, "metadata": {"generateName": "a"}, "spec": {"keep_me": 1}}
    assert sent["b"].inputs == {**header, "metadata": {"name": "a"}}


def references_come_back_as_their_classes():
    def program():
        urn = k8s.core.v1.Pod("p").urn
        module = pulumi.runtime.rpc.get_resource_module("kubernetes", "core/v1", "4.34.2")
        return urn.apply(lambda urn: found.append(module.construct("p", "kubernetes:core/v1:Pod", urn)))

    found = []
    run(program)
    assert isinstance(found[0], k8s.core.v1.Pod)


for check in [each for each in list(globals().values()) if getattr(each, "__module__", "") == __name__][1:]:
    check()
