"""Two packages of CRDs, with the official SDK. Importing this file runs the checks."""

import pulumi
import pulumi_crds
import pulumi_kubernetes as k8s
import pulumi_more
from harness import options_of, run


def program():
    opts = pulumi.ResourceOptions(provider=k8s.Provider("cluster"))
    metadata = k8s.meta.v1.ObjectMetaArgs(generate_name="a")
    ports = [{"name": "http", "target_port": 80}]
    widget = pulumi_crds.widgets.v1.Widget("widget", opts, metadata=metadata, spec={"image": "a", "ports": ports})
    widget.spec.apply(lambda spec: read_back.append(str(spec.ports[0].target_port)))
    pulumi_more.widgets.v1.Sprocket("sprocket", opts, spec={"tooth_count": widget.metadata.generate_name})


read_back = []
sent = run(program)
assert read_back == ["80"], read_back
assert "::cluster::" in sent["widget"].provider and sent["sprocket"].provider == sent["widget"].provider
assert sent["sprocket"].inputs["spec"] == {"toothCount": "a"}

# Other versions of the same group, and the configured one, but not the Widget of another group.
for cls, suffix in ((pulumi_crds.widgets.v1.Widget, ""), (pulumi_crds.widgets.v1.WidgetPatch, "Patch")):
    opts = options_of(lambda opts, cls=cls: cls("w", opts, spec={"image": "a"}))
    expected = [f"kubernetes:widgets.example.com/{version}:Widget{suffix}" for version in ("v1alpha1", "v1beta1")]
    assert [alias.type_ for alias in opts.aliases] == expected
    assert opts.version == "4.20.0"

# A reference finds its class in whichever package has it.
for token, name in [
    ("widgets.example.com/v1:Sprocket", "pulumi_more"),
    ("widgets.example.com/v1:Widget", "pulumi_crds"),
]:
    assert pulumi_crds._runtime.class_of(f"kubernetes:{token}").__module__.startswith(name)
