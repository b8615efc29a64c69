// Two packages of CRDs that share a group and version, beside the official SDK.
import * as assert from "node:assert/strict";
import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { known, main, sentFor } from "../engine";
import * as other from "../other/nodejs";
import * as crds from "../sdk/nodejs";

const { Widget, WidgetPatch } = crds.widgets.v1;
const { Dial } = other.widgets.v1;

async function aKindAliasesItsOtherVersions() {
    const metadata: k8s.types.input.meta.v1.ObjectMeta = { name: "a" };
    const widget = new Widget("a", { metadata, spec: { image: "a" } }, { aliases: [{ name: "old" }] });
    const { request } = await sentFor(widget);
    const aliases = request.aliasesList.map(({ spec }: any) => spec.name || spec.type);
    assert.deepEqual(aliases, ["old", "kubernetes:widgets.example.com/v1beta1:Widget"]);
    assert.equal(request.version, require("@pulumi/kubernetes/package.json").version);

    const patch = await sentFor(new WidgetPatch("patch", { spec: { replicas: 2 } }, { version: "4.21.0" }));
    assert.deepEqual([patch.type, patch.inputs.kind], ["kubernetes:widgets.example.com/v1:WidgetPatch", "Widget"]);
    assert.equal(patch.request.version, "4.21.0");
}

async function anExistingObjectIsRead() {
    const widget = Widget.get("read", "default/a");
    assert.deepEqual((await sentFor(widget)).inputs, {});
    assert.equal(await known(widget.metadata.name), "default/a");
}

async function referencesFindTheirPackage() {
    const referenced = [new Widget("b", { spec: { image: "b" } }), new Dial("c"), new k8s.core.v1.Namespace("d")];
    const { inputs } = await sentFor(new Dial("holder", { referenced }));
    const classes = (resources: object[]) => resources.map((resource) => resource.constructor);
    assert.deepEqual(classes(inputs.referenced), classes(referenced));
}

async function topLevelFieldsCannotBreakPulumi() {
    const dial = new Dial("dial", { getProvider: "a", unlisted: 1 });
    const { inputs } = await sentFor(dial);
    assert.deepEqual(inputs, { apiVersion: "widgets.example.com/v1", kind: "Dial", getProvider: "a", unlisted: 1 });
    await sentFor(new Dial("child", {}, { parent: dial }));
    // @ts-expect-error
    assert.throws(() => new Dial("id", { id: "a" }), /cannot send a top-level field named 'id'/);
    assert.throws(() => new Dial("urn", { urn: "a" }), /cannot send a top-level field named 'urn'/);
}

function mistakesDoNotCompile(): crds.types.input.widgets.v1.WidgetSpec[] {
    // @ts-expect-error
    assert.throws(() => new Widget("no spec", {}), /Missing required property 'spec'/);
    // One shape has each of its names.
    const from: crds.types.input.gadgets.v1.GadgetSpecFrom = { url: pulumi.output("a") };
    const to: crds.types.input.gadgets.v1.GadgetSpecTo = from;
    return [
        { image: to.url },
        // @ts-expect-error
        { image: "a", caches: { "/": { maxAgee: 1 } } },
        // @ts-expect-error
        { image: "a", size: "huge" },
        // @ts-expect-error
        { size: "small" },
    ];
}

main(async () => {
    await aKindAliasesItsOtherVersions();
    await anExistingObjectIsRead();
    await referencesFindTheirPackage();
    await topLevelFieldsCannotBreakPulumi();
    mistakesDoNotCompile();
});
