// The modules of the made-up chart. `web_shop` is pinned, and `local` is its folder.
import * as assert from "node:assert/strict";
import * as pulumi from "@pulumi/pulumi";
import { main, sentFor } from "../engine";
import { helm } from "../helm";
import { charts } from "../sdk/nodejs";
import * as shop from "../sdk/nodejs/charts/web_shop";

const values: shop.Values = {
    replicaCount: 2,
    settings: { discount: null, max_age: 1 },
    "odd-key": { "log.level": "a" },
    tolerations: [{ key: "a" }],
};

export const wrong: shop.Values[] = [
    // @ts-expect-error
    { replicaCont: 2 },
    // @ts-expect-error
    { replicaCount: "two" },
    // @ts-expect-error
    { image: { pullPolicy: "Sometimes" } },
    // @ts-expect-error
    { cache: { entires: 1 } },
    // @ts-expect-error
    { tolerations: [{ kye: "a" }] },
];
export const unlisted: shop.Values = { ...({ newKey: 1 } as object), image: { ...({ newKey: 1 } as object) } };

// @ts-expect-error
export const withoutPath = () => new charts.local.Chart("local", {});

main(async () => {
    const repo = shop.REPOSITORY;
    const pinned = { chart: shop.NAME, version: shop.VERSION, repositoryOpts: { repo }, namespace: "a", values };
    const typed = { namespace: "a", values: { ...values, replicaCount: pulumi.output(2) } };
    const pairs: [pulumi.Resource, pulumi.Resource][] = [
        [new shop.Chart("chart", typed), new helm.v4.Chart("official chart", pinned)],
        [new shop.Release("release", typed), new helm.v3.Release("official release", pinned)],
    ];
    for (const [ours, official] of pairs) {
        const [left, right] = [await sentFor(ours), await sentFor(official)];
        assert.deepEqual([left.type, left.inputs], [right.type, right.inputs]);
        assert.deepEqual(left.inputs.values, values);
    }

    const inputs = async (release: pulumi.Resource) => (await sentFor(release)).inputs;
    assert.equal((await inputs(new shop.Release("bare"))).values, undefined);
    const login = new shop.Release("login", { repositoryOpts: pulumi.output({ username: "me" }) });
    assert.deepEqual((await inputs(login)).repositoryOpts, { repo, username: "me" });
    const mirror = new shop.Release("mirror", { chart: "oci://example.com/web-shop" });
    assert.equal((await inputs(mirror)).repositoryOpts, undefined);
    const local = new charts.local.Release("local", { chart: "./chart" });
    assert.deepEqual(await inputs(local), { chart: "./chart", compat: "true" });
});
