// What the generated modules share.
"use strict";
const fs = require("node:fs");
const path = require("node:path");

/**
 * In a project that `k8sgen wire` has set up, lets the wiring check that this SDK is fresh. An installed copy is left
 * alone. This comes first, since the wiring also finds the dependencies of an SDK that several programs share.
 * @param {string} sdk
 */
function callGuard(sdk) {
    for (let folder = sdk; folder !== path.dirname(folder); folder = path.dirname(folder)) {
        const file = path.join(folder, ".k8sgen-wiring", "nodejs", "guard.cjs");
        if (path.basename(folder) === "node_modules") {
            return;
        }
        if (fs.existsSync(file)) {
            return require(file).guard(sdk);
        }
    }
}
// A bundle that is an ES module has no `__dirname`, and that of a serverless function may not exist.
if (typeof __dirname === "string" && fs.existsSync(__dirname)) {
    callGuard(fs.realpathSync(__dirname));
}

const pulumi = require("@pulumi/pulumi");
const { getVersion } = require("./utilities");

/**
 * What sets one resource class apart.
 * @typedef {object} Kind
 * @property {string} token
 * @property {Record<string, string>} constants Sent whatever the arguments say.
 * @property {string[]} [inputs] The other arguments.
 * @property {string[]} [required]
 * @property {string[]} [outputs] The fields that are no arguments.
 * @property {string[]} [secrets]
 * @property {string[]} [aliases] Tokens that the resource may have had before.
 * @property {boolean} [open] Whether arguments that are not listed are sent too.
 * @property {boolean} [isBuiltin]
 * @property {boolean} [hasRenamedOutputs] Whether it may have a field like `x-kubernetes-list-type`.
 */

/**
 * One setting of the provider.
 * @typedef {object} Setting
 * @property {"boolean" | "number" | "string" | "object"} type
 * @property {string} [variable] The environment variable that gives its default.
 * @property {(given: pulumi.Inputs) => pulumi.Inputs} [complete] Adds the defaults to an object.
 */

/** @typedef {new (name: string, args?: pulumi.Inputs, opts?: pulumi.CustomResourceOptions) => any} Class */

/**
 * The classes by token and their modules by API version, for all generated packages: Pulumi keeps one registration for
 * an API version, and several packages may have kinds in it.
 * @type {{ classes: Map<string, Class>, loaders: Map<string, (() => unknown)[]> }}
 */
const registry = Reflect.get(globalThis, Symbol.for("k8sgen.registry")) ?? { classes: new Map(), loaders: new Map() };
Reflect.set(globalThis, Symbol.for("k8sgen.registry"), registry);

/** Just below the provider's own, so that the official SDK can register the same names, and then wins. */
const registeredVersion = `${getVersion().split(/[-+]/)[0]}-k8sgen`;

/**
 * Gives a module names that load when they are first used.
 * @param {object} target
 * @param {Record<string, () => unknown>} loaders
 */
function lazy(target, loaders) {
    for (const [name, get] of Object.entries(loaders)) {
        Object.defineProperty(target, name, { configurable: true, enumerable: true, get });
    }
}

/**
 * The class that some generated package has for a token. It loads only the modules of that API version.
 * @param {string} token
 */
function classOf(token) {
    for (const load of registry.loaders.get(token.split(":")[1]) ?? []) {
        load();
    }
    return registry.classes.get(token);
}

/**
 * Lets Pulumi turn a reference to a resource back into its class.
 * @param {string} apiVersion As in a token.
 * @param {() => unknown} [load] Loads a module that has classes for it.
 */
function registerModule(apiVersion, load) {
    registry.loaders.set(apiVersion, (registry.loaders.get(apiVersion) ?? []).concat(load ?? []));
    pulumi.runtime.registerResourceModule("kubernetes", apiVersion, {
        version: registeredVersion,
        construct(name, type, urn) {
            const Known = classOf(type);
            return Known
                ? new Known(name, undefined, { urn })
                : Reflect.construct(pulumi.CustomResource, [type, name, {}, { urn }]);
        },
    });
}

/** @param {() => Class} load */
function registerProvider(load) {
    pulumi.runtime.registerResourcePackage("kubernetes", {
        version: registeredVersion,
        constructProvider: (name, _type, urn) => new (load())(name, undefined, { urn }),
    });
}

/**
 * Pulumi turns each argument into a string for its debug labels, which throws if a field is named `toString`.
 * @param {unknown} value
 * @returns {boolean}
 */
function isUnprintable(value) {
    return Array.isArray(value) ? value.some(isUnprintable) : typeof Object(value).toString !== "function";
}

/** The keys that the provider returns with `_` in the place of `-`, wherever they stand. */
const renamed = new Map(
    [
        "embedded-resource",
        "int-or-string",
        "list-map-keys",
        "list-type",
        "map-type",
        "preserve-unknown-fields",
        "validations",
    ]
        .map((name) => `x-kubernetes-${name}`)
        .map((key) => [key, key.replace(/-/g, "_")]),
);

/** @param {string} key */
function asProviderReturns(key) {
    return renamed.get(key) ?? key;
}

/**
 * A copy of an output's value, in which those fields also have the keys of a manifest.
 * @param {any} value
 * @returns {any}
 */
function withManifestKeys(value) {
    if (Array.isArray(value)) {
        return value.map(withManifestKeys);
    }
    if (!value || Object.getPrototypeOf(value) !== Object.prototype) {
        return value;
    }
    const copy = Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withManifestKeys(item)]));
    for (const [key, returned] of renamed) {
        if (returned in copy && copy[key] === undefined) {
            copy[key] = copy[returned];
        }
    }
    return copy;
}

/**
 * What Pulumi is given for a resource. Each key becomes an output, so those that are not sent are here too.
 * @param {Kind} kind
 * @param {pulumi.Inputs | undefined} args
 * @param {pulumi.CustomResourceOptions | undefined} opts
 * @returns {pulumi.Inputs}
 */
function properties(kind, args, opts) {
    const { constants, inputs = [], required = [], outputs = [], secrets = [] } = kind;
    const keys = kind.open ? [...inputs, ...Object.keys(args ?? {})] : inputs;
    const own = [...Object.keys(constants), ...keys, ...outputs];
    const all = kind.hasRenamedOutputs ? [...own, ...own.map(asProviderReturns)] : own;
    const props = Object.fromEntries(all.map((key) => [key, args?.[key]]));
    const isRead = Boolean(opts?.id || opts?.urn);
    for (const [key, value] of Object.entries(props)) {
        // A function is a member that every object inherits, such as `toString`.
        if (isRead || typeof value === "function" || !keys.includes(key)) {
            props[key] = undefined;
        } else if (value !== undefined && (key === "id" || key === "urn")) {
            throw new Error(`${kind.token}: Pulumi's Node.js runtime cannot send a top-level field named '${key}'`);
        } else if (value && secrets.includes(key)) {
            props[key] = pulumi.secret(value);
        } else if (isUnprintable(value)) {
            props[key] = Promise.resolve(value);
        }
    }
    if (isRead) {
        return props;
    }
    const missing = required.find((key) => props[key] === undefined);
    if (missing !== undefined) {
        throw new Error(`Missing required property '${missing}'`);
    }
    return { ...props, ...constants };
}

/**
 * `opts`, with the provider's release unless they name one.
 * @param {Partial<Kind>} kind
 * @param {pulumi.CustomResourceOptions | undefined} opts
 * @returns {pulumi.CustomResourceOptions}
 */
function options({ aliases, secrets }, opts) {
    return pulumi.mergeOptions(opts, {
        version: opts?.version ?? getVersion(),
        ...(aliases && { aliases: aliases.map((type) => ({ type })) }),
        ...(secrets && { additionalSecretOutputs: secrets }),
    });
}

/**
 * Makes the class of a kind.
 * @param {string} className
 * @param {Kind} kind
 * @returns {Class}
 */
function resource(className, kind) {
    const hiding = (kind.inputs ?? []).filter((key) => key in pulumi.CustomResource.prototype);
    const fields = [...(kind.inputs ?? []), ...(kind.outputs ?? [])];
    const restored = fields.filter((key) => kind.hasRenamedOutputs && !["id", "urn", ...hiding].includes(key));

    class Resource extends pulumi.CustomResource {
        static __pulumiType = kind.token;
        static __isBuiltin = kind.isBuiltin;

        /**
         * @param {string} name
         * @param {pulumi.Inputs} [args]
         * @param {pulumi.CustomResourceOptions} [opts]
         */
        constructor(name, args, opts) {
            super(kind.token, name, properties(kind, args, opts), options(kind, opts));
            // Pulumi has made an output of each field, even where that hides a method that it needs.
            for (const key of hiding) {
                Reflect.deleteProperty(this, key);
            }
            for (const key of restored) {
                const returned = /** @type {pulumi.Output<unknown>} */ (Reflect.get(this, asProviderReturns(key)));
                Reflect.set(this, key, returned.apply(withManifestKeys));
            }
        }

        /**
         * @param {string} name
         * @param {pulumi.Input<pulumi.ID>} id
         * @param {pulumi.CustomResourceOptions} [opts]
         */
        static get(name, id, opts) {
            return new Resource(name, undefined, { ...opts, id });
        }

        /**
         * @param {any} obj
         * @returns {obj is Resource}
         */
        static isInstance(obj) {
            return obj?.__pulumiType === kind.token;
        }
    }
    return registerClass(className, kind.token, Resource);
}

/**
 * Makes the class of a component that runs in the provider.
 * @param {string} className
 * @param {Kind} kind
 * @returns {Class}
 */
function component(className, kind) {
    class Component extends pulumi.ComponentResource {
        static __pulumiType = kind.token;

        /**
         * @param {string} name
         * @param {pulumi.Inputs} [args]
         * @param {pulumi.ComponentResourceOptions} [opts]
         */
        constructor(name, args, opts) {
            super(kind.token, name, properties(kind, args, opts), options(kind, opts), true);
        }

        /**
         * @param {any} obj
         * @returns {obj is Component}
         */
        static isInstance(obj) {
            return obj?.__pulumiType === kind.token;
        }
    }
    return registerClass(className, kind.token, Component);
}

/**
 * @param {string} className
 * @param {string} token
 * @param {Class} made
 */
function registerClass(className, token, made) {
    registry.classes.set(token, made);
    registerModule(token.split(":")[1]);
    return Object.defineProperty(made, "name", { value: className });
}

/**
 * Makes a class that takes its kind from its arguments.
 * @param {string} className
 * @param {string} suffix What follows the kind in the token.
 */
function untypedResource(className, suffix) {
    class Resource extends pulumi.CustomResource {
        /**
         * @param {string} name
         * @param {pulumi.Inputs} args
         * @param {pulumi.CustomResourceOptions} [opts]
         */
        constructor(name, args, opts) {
            const token = `kubernetes:${args?.apiVersion}:${args?.kind}${suffix}`;
            const kind = { token, constants: {}, inputs: ["metadata"], required: ["apiVersion", "kind"], open: true };
            super(token, name, properties(kind, args, opts), options(kind, opts));
            this.__inputs = args;
        }

        /**
         * @param {string} name
         * @param {pulumi.CustomResourceOptions & { apiVersion: string, kind: string }} opts
         */
        static get(name, { apiVersion, kind, ...opts }) {
            return new Resource(name, { apiVersion, kind }, opts);
        }

        getInputs() {
            return this.__inputs;
        }
    }
    return Object.defineProperty(Resource, "name", { value: className });
}

/**
 * The default of a setting. As in the official SDK, a value that cannot be read counts as none.
 * @param {Setting} setting
 * @returns {boolean | number | string | undefined}
 */
function fromEnvironment({ type, variable }) {
    const text = (variable && process.env[variable]) || undefined;
    if (text === undefined || type === "string") {
        return text;
    }
    if (type === "number") {
        const number = Number.parseFloat(text);
        return Number.isNaN(number) ? undefined : number;
    }
    // What Go accepts, since the provider reads the same variables.
    return /^(1|t|T|true|TRUE|True|0|f|F|false|FALSE|False)$/.test(text) ? "1tT".includes(text[0]) : undefined;
}

/**
 * Makes the function that adds the environment's defaults to some settings.
 * @param {Record<string, Setting>} settings
 * @returns {(given: pulumi.Inputs | undefined) => pulumi.Inputs}
 */
function defaults(settings) {
    return (given) => {
        const values = Object.entries(settings).map(([key, each]) => [key, given?.[key] ?? fromEnvironment(each)]);
        return { ...given, ...Object.fromEntries(values) };
    };
}

/**
 * Makes the class of the provider.
 * @param {Record<string, Setting>} settings
 * @returns {Class}
 */
function provider(settings) {
    class Provider extends pulumi.ProviderResource {
        static __pulumiType = "kubernetes";

        /**
         * @param {string} name
         * @param {pulumi.Inputs} [args]
         * @param {pulumi.ResourceOptions} [opts]
         */
        constructor(name, args, opts) {
            const given = defaults(settings)(args);
            // A provider's configuration is all strings, and the rest travels as JSON.
            const props = Object.entries(settings).map(([key, { type, complete }]) => {
                if (type === "string") {
                    return [key, given[key]];
                }
                const completed = pulumi.output(given[key]).apply((value) => (value && complete?.(value)) ?? value);
                return [key, completed.apply((value) => JSON.stringify(value))];
            });
            super("kubernetes", name, Object.fromEntries(props), options({}, opts));
        }

        /**
         * @param {any} obj
         * @returns {obj is Provider}
         */
        static isInstance(obj) {
            return obj?.__pulumiType === "pulumi:providers:kubernetes";
        }
    }
    registerProvider(() => Provider);
    return Provider;
}

exports.runtime = {
    classOf,
    component,
    defaults,
    lazy,
    provider,
    registerModule,
    registerProvider,
    resource,
    untypedResource,
};
