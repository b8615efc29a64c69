// Pulumi's mocks, which answer with what they are sent and keep a record of it.
import * as pulumi from "@pulumi/pulumi";
import { MockMonitor } from "@pulumi/pulumi/runtime/mocks";

export interface Sent {
    type: string;
    inputs: any;
    /** The version, aliases and other options, as the engine gets them. Absent for a resource that is read. */
    request?: any;
    /** The inputs with their nulls, which the mocks drop. */
    object?: any;
}

/** By the name of the resource. */
export const sent = new Map<string, Sent>();

const register = MockMonitor.prototype.registerResource;
const requests = new Map<string, { request: unknown; object: unknown }>();
MockMonitor.prototype.registerResource = function (request, callback) {
    requests.set(request.getName(), { request: request.toObject(), object: request.getObject()?.toJavaScript() });
    return register.call(this, request, callback);
};

/** The provider returns some keys with underscores, and this is one of them. */
function asReturned(value: any): any {
    if (!value || Object.getPrototypeOf(value) !== Object.prototype) {
        return value;
    }
    const renamed = (key: string) => (key === "x-kubernetes-list-type" ? "x_kubernetes_list_type" : key);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [renamed(key), asReturned(item)]));
}

pulumi.runtime.setMocks({
    newResource({ type, name, inputs, id }) {
        sent.set(name, { type, inputs, ...requests.get(name) });
        const state = { ...inputs, metadata: { name: id || name, ...inputs.metadata } };
        return { id: id || `${name}-id`, state: asReturned(state) };
    },
    call: () => ({}),
});

export function known<T>(output: pulumi.Output<T>): Promise<T> {
    return (output as any).promise();
}

export async function sentFor(resource: pulumi.Resource): Promise<Sent> {
    const urn = await known(resource.urn);
    return sent.get(urn.slice(urn.lastIndexOf("::") + 2)) as Sent;
}

/** The process fails unless `body` runs to its end. */
export function main(body: () => Promise<void>) {
    process.exitCode = 1;
    body().then(() => {
        process.exitCode = 0;
    });
}
