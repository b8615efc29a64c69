// A program that was written for crd2pulumi's package.
import * as assert from "node:assert/strict";
import * as k8s from "@pulumi/kubernetes";
import { main, sentFor } from "../engine";
import * as crds from "../sdk/nodejs";
import type { ObjectMeta } from "../sdk/nodejs/meta/v1";
import type * as inputs from "../sdk/nodejs/types/input";
import { Widget, type WidgetArgs } from "../sdk/nodejs/widgets/v1/widget";

const owners: inputs.meta.v1.OwnerReference[] = [];
const metadata: ObjectMeta = { name: "a", ownerReferences: owners };
const args: WidgetArgs = { metadata, spec: { size: String("huge") } };

main(async () => {
    assert.equal(Widget, crds.widgets.v1.Widget);
    assert.equal(crds.Provider, k8s.Provider);
    assert.deepEqual((await sentFor(new Widget("a", args))).inputs.spec, { size: "huge" });
});
