// Runs `program.ts` on mocks, and prints as JSON each request to register a resource or to call the provider.
import { resolve } from "node:path";
import * as pulumi from "@pulumi/pulumi";
import { MockMonitor } from "@pulumi/pulumi/runtime/mocks";
import { parseAllDocuments } from "yaml";

const requests: Record<string, unknown> = {};

const register = MockMonitor.prototype.registerResource;
MockMonitor.prototype.registerResource = function (request, callback) {
    const { sourceposition, stacktrace, dependenciesList, propertydependenciesMap, ...rest } = request.toObject();
    const object = request.getObject().toJavaScript();
    requests[`${rest.type} ${rest.name}`] = { ...rest, object, dependencies: dependenciesList.sort() };
    return register.call(this, request, callback);
};

const configMap = (name: string, namespace?: string) => ({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: namespace ? { name, namespace } : { name },
});

pulumi.runtime.setMocks({
    newResource: ({ name, inputs }) => ({ id: name, state: { ...inputs, status: { revision: 1 } } }),
    call({ token, inputs }) {
        if (token === "kubernetes:yaml:decode") {
            return { result: parseAllDocuments(inputs.text).map((document) => document.toJS() ?? {}) };
        }
        if (token === "kubernetes:kustomize:directory") {
            return { result: [configMap(inputs.directory.replace("/", "-"))] };
        }
        const { release_name, namespace, path, values, skip_crd_rendering } = JSON.parse(inputs.jsonOpts);
        requests[token] = { release_name, namespace, path, values, skip_crd_rendering };
        return { result: [configMap(release_name, namespace)] };
    },
});

require(resolve("program.ts"));
process.on("exit", () => console.log(JSON.stringify(requests)));
