// The package of the built-in API.
import * as assert from "node:assert/strict";
import * as pulumi from "@pulumi/pulumi";
import { known, main, sentFor } from "../engine";
import * as k8s from "../sdk/nodejs";
import { ServiceSpecType } from "../sdk/nodejs/core/v1";
import type { core } from "../sdk/nodejs/types/input";

const isLoaded = (module: string) => require.resolve(`../sdk/nodejs/${module}`) in require.cache;

async function modulesLoadOnFirstUse() {
    assert.deepEqual(["apps", "apps/v1", "batch"].map(isLoaded), [false, false, false]);
    assert.equal(k8s.apps.v1.Deployment.name, "Deployment");
    assert.deepEqual(["apps", "apps/v1", "batch"].map(isLoaded), [true, true, false]);
}

async function outputsFlowBetweenResources() {
    const container: core.v1.Container = { name: "web", image: pulumi.output<string | undefined>("nginx") };
    const deployment = new k8s.apps.v1.Deployment("web", {
        spec: { selector: {}, template: { metadata: { labels: { app: "web" } }, spec: { containers: [container] } } },
    });
    const service = new k8s.core.v1.Service("service", {
        spec: { type: ServiceSpecType.NodePort, selector: deployment.spec.template.metadata.labels },
    });
    const { type, inputs, request } = await sentFor(service);
    assert.deepEqual([type, request.version], ["kubernetes:core/v1:Service", "4.34.2"]);
    assert.deepEqual(inputs, {
        apiVersion: "v1",
        kind: "Service",
        spec: { type: "NodePort", selector: { app: "web" } },
    });
    assert.equal(k8s.types.enums.core.v1.ServiceSpecType.ClusterIP, "ClusterIP");
    assert.ok(k8s.core.v1.Service.isInstance(service) && !k8s.core.v1.Service.isInstance(deployment));
    assert.equal(await known(deployment.status), undefined);
}

async function secretsStaySecret() {
    for (const Class of [k8s.core.v1.Secret, k8s.core.v1.SecretPatch]) {
        const secret = new Class(Class.name, { stringData: { key: "value" } }, { additionalSecretOutputs: ["type"] });
        const { inputs, request } = await sentFor(secret);
        assert.ok(pulumi.runtime.isRpcSecret(inputs.stringData));
        assert.deepEqual(request.additionalsecretoutputsList, ["type", "data", "stringData"]);
    }
}

async function theProviderSendsStrings() {
    process.env.PULUMI_K8S_DELETE_UNREACHABLE = "T";
    process.env.PULUMI_K8S_ENABLE_PATCH_FORCE = "perhaps";
    process.env.PULUMI_K8S_CLIENT_QPS = "2.5";
    const args = { namespace: "a", enableServerSideApply: false, kubeClientSettings: { burst: pulumi.output(3) } };
    const provider = new k8s.Provider("provider", args);
    const { type, inputs } = await sentFor(provider);
    assert.equal(type, "pulumi:providers:kubernetes");
    assert.deepEqual(inputs, {
        deleteUnreachable: "true",
        enableServerSideApply: "false",
        kubeClientSettings: '{"burst":3,"qps":2.5}',
        namespace: "a",
    });
    assert.ok(k8s.Provider.isInstance(provider));
}

async function anyKindCanBeSent() {
    const args = { apiVersion: "example.com/v1", kind: "Thing", spec: { some_key: 1 } };
    const thing = new k8s.apiextensions.CustomResource("thing", args);
    const [plain, patch] = [await sentFor(thing), await sentFor(new k8s.apiextensions.CustomResourcePatch("p", args))];
    assert.deepEqual(
        [plain.type, patch.type],
        ["kubernetes:example.com/v1:Thing", "kubernetes:example.com/v1:ThingPatch"],
    );
    assert.deepEqual([plain.inputs, patch.inputs, thing.getInputs()], [args, args, args]);
    const read = k8s.apiextensions.CustomResource.get("read", { apiVersion: "example.com/v1", kind: "Thing", id: "a" });
    assert.equal(await known(read.metadata.name), "a");
}

function misspeltKeysDoNotCompile(): k8s.apps.v1.DeploymentArgs {
    // @ts-expect-error
    return { spec: { selector: {}, template: { spec: { containers: [{ name: "web", imagee: "nginx" }] } } } };
}

main(async () => {
    if (__filename.endsWith(".ts")) {
        await modulesLoadOnFirstUse();
    }
    await outputsFlowBetweenResources();
    await secretsStaySecret();
    await theProviderSendsStrings();
    await anyKindCanBeSent();
    misspeltKeysDoNotCompile();
});
