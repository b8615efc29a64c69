// The components that run in the program, and make a resource of each object in some manifests.
// Names, parents and keys are those of the official SDK, since stacks hold them.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const pulumi = require("@pulumi/pulumi");
const { runtime } = require("./_runtime");
const { CustomResource } = require("./apiextensions/customResource");
const { getVersion } = require("./utilities");

/** @typedef {pulumi.Output<any>} Resources The resources, by keys like `apps/v1/Deployment::namespace/name`. */

/**
 * What all the components take.
 * @typedef {object} Config
 * @property {((manifest: any, opts: pulumi.CustomResourceOptions) => void)[]} [transformations]
 * @property {string} [resourcePrefix]
 * @property {boolean} [skipAwait]
 */

/** @typedef {Config & { files?: string | string[], yaml?: string | string[], objs?: any }} GroupConfig */

/**
 * @param {pulumi.Resource} parent
 * @param {pulumi.ResourceOptions} [opts]
 * @returns {pulumi.CustomResourceOptions}
 */
function getChildOpts(parent, opts) {
    const { version, pluginDownloadURL } = opts ?? {};
    return { parent, ...(version && { version }), ...(pluginDownloadURL && { pluginDownloadURL }) };
}

/**
 * @param {pulumi.CustomResourceOptions} [opts]
 * @returns {pulumi.InvokeOptions}
 */
function getInvokeOpts(opts) {
    const { parent, provider, version = getVersion(), pluginDownloadURL } = opts ?? {};
    return { parent, provider, version, pluginDownloadURL };
}

/** @param {any} manifest */
function skipAwait({ metadata }) {
    if (metadata) {
        metadata.annotations = { ...metadata.annotations, "pulumi.com/skipAwait": "true" };
    }
}

/** @param {Config | undefined} config */
function transformationsOf(config) {
    return [...(config?.transformations ?? []), ...(config?.skipAwait ? [skipAwait] : [])];
}

/**
 * @param {Config | undefined} config
 * @param {string} name
 */
function prefixed(config, name) {
    return config?.resourcePrefix === undefined ? name : `${config.resourcePrefix}-${name}`;
}

/**
 * The objects that a function of the provider gives. While its configuration is not known, it gives none.
 * @param {string} token
 * @param {pulumi.Inputs} args
 * @param {pulumi.CustomResourceOptions | undefined} opts
 * @returns {Promise<any[]>}
 */
async function render(token, args, opts) {
    return (await pulumi.runtime.invoke(token, args, getInvokeOpts(opts)))?.result ?? [];
}

/**
 * The objects of a manifest after its transformations, each with its options. A list has those of its items.
 * @param {any} manifest
 * @param {Config} config
 * @param {pulumi.CustomResourceOptions | undefined} inherited
 * @returns {{ manifest: any, opts: pulumi.CustomResourceOptions }[]}
 */
function objectsOf(manifest, config, inherited) {
    if (Object.keys(manifest ?? {}).length === 0) {
        return [];
    }
    const opts = { ...inherited };
    for (const transform of transformationsOf(config)) {
        transform(manifest, opts);
    }
    const { apiVersion, kind, metadata, items } = manifest;
    if (!apiVersion || !kind) {
        throw new Error(`an object lacks \`apiVersion\` or \`kind\`; its keys are ${Object.keys(manifest).join(", ")}`);
    }
    if (String(kind).endsWith("List") && (items || !metadata?.name)) {
        return [...(items ?? [])].flatMap((item) => objectsOf(item, config, opts));
    }
    if (!metadata?.name) {
        throw new Error(`a ${kind} of ${apiVersion} has no \`metadata.name\``);
    }
    return [{ manifest, opts }];
}

/**
 * The class of an object. A custom kind stays untyped even if it has a class, which would leave out some fields.
 * A core kind that the package leaves out still needs its own token, and its secrets.
 * @param {{ apiVersion: string, kind: string }} manifest
 */
function classOf({ apiVersion, kind }) {
    const isCore = !apiVersion.includes("/");
    const token = `kubernetes:${isCore ? "core/" : ""}${apiVersion}:${kind}`;
    const secrets = kind === "Secret" ? ["data", "stringData"] : undefined;
    const untyped = () => runtime.resource(kind, { token, constants: {}, secrets, open: true });
    const known = runtime.classOf(token);
    if (known && Reflect.get(known, "__isBuiltin")) {
        return known;
    }
    return isCore ? untyped() : CustomResource;
}

/**
 * Makes the resources of some manifests. A transformation may have made a name an output.
 * @param {Promise<any[]>} manifests
 * @param {Config} config
 * @param {pulumi.CustomResourceOptions | undefined} opts
 * @returns {Resources}
 */
function register(manifests, config, opts) {
    return pulumi
        .output(manifests.then((all) => all.flatMap((each) => objectsOf(each, config, opts)).map(entry)))
        .apply(Object.fromEntries);

    /** @param {{ manifest: any, opts: pulumi.CustomResourceOptions }} object */
    function entry({ manifest, opts }) {
        const { name, namespace } = manifest.metadata;
        return pulumi.concat(...(namespace ? [namespace, "/", name] : [name])).apply((known) => {
            const id = prefixed(config, known);
            return [`${manifest.apiVersion}/${manifest.kind}::${id}`, new (classOf(manifest))(id, manifest, opts)];
        });
    }
}

/** @param {string} file */
function isUrl(file) {
    return /^https?:\/\//.test(file);
}

/** @param {string} url */
async function download(url) {
    const response = await fetch(url);
    if (!response.ok) {
        throw new Error(`cannot fetch ${url}: ${response.status} ${response.statusText}`);
    }
    return response.text();
}

/**
 * The files that a glob matches, spelt as the package `glob` does in the official SDK. To depend on that package would
 * break `npm ci` wherever a lock file has this SDK without it.
 * @param {string} glob
 */
function matches(glob) {
    // To match fewer files than the official SDK does would delete their objects.
    if (/\\|\{[^}]*\//.test(glob)) {
        throw new Error(`the glob '${glob}' has a backslash, or a '/' in braces: list its parts one by one`);
    }
    const { root } = path.parse(glob);
    const found = new Set(below(root, glob.slice(root.length).split("/"), !glob.startsWith("**")));
    const relative = (/** @type {string} */ file) => (file.startsWith(`..${path.sep}`) ? file : `.${path.sep}${file}`);
    return [...found].map((file) => (root ? file : relative(path.relative("", file))));
}

/**
 * @param {string} start
 * @param {string[]} parts What is left of a glob.
 * @param {boolean} entersLinks Whether `**` may end in a link to a folder. It never passes through one.
 * @returns {string[]}
 */
function below(start, [part, ...rest], entersLinks) {
    const found = fs.existsSync(start || ".") ? fs.statSync(start || ".") : undefined;
    if (part === undefined) {
        return found?.isFile() ? [start] : [];
    }
    if (!/[*?[{(]/.test(part)) {
        return below(path.join(start, part), rest, true);
    }
    const entries = found?.isDirectory() ? fs.readdirSync(start || ".", { withFileTypes: true }) : [];
    const matching = entries.filter(({ name }) => path.matchesGlob(name, part));
    if (part !== "**") {
        return matching.flatMap(({ name }) => below(path.join(start, name), rest, true));
    }
    const deeper = matching.flatMap((entry) => {
        const next = path.join(start, entry.name);
        if (entry.isSymbolicLink()) {
            return entersLinks && rest.length > 0 ? below(next, rest, true) : [];
        }
        return entry.isDirectory() ? below(next, [part, ...rest], entersLinks) : [];
    });
    return [...below(start, rest.length > 0 ? rest : ["*"], true), ...deeper];
}

/**
 * Makes the resources of a group's files, texts and objects.
 * @param {GroupConfig} config
 * @param {pulumi.CustomResourceOptions} [opts]
 * @returns {Resources}
 */
function parse(config, opts) {
    const { files = [], yaml = [], objs = [], resourcePrefix } = config;
    const paths = [files].flat().flatMap((file) => (isUrl(file) ? [file] : matches(file)));
    const ofFile = { transformations: transformationsOf(config), resourcePrefix };
    /** @type {Resources[]} */
    const parts = [
        ...paths.map((file) => new ConfigFile(file, { file, ...ofFile }, opts).resources),
        ...[yaml].flat().map((text) => register(render("kubernetes:yaml:decode", { text }, opts), config, opts)),
        register(Promise.resolve([objs].flat()), config, opts),
    ];
    return pulumi.all(parts).apply((all) => Object.assign({}, ...Object.values(all)));
}

class CollectionComponentResource extends pulumi.ComponentResource {
    /**
     * @param {string} type
     * @param {string} name
     * @param {any} config
     * @param {pulumi.ComponentResourceOptions} [opts]
     */
    constructor(type, name, config, opts) {
        super(type, name, config, opts);
        /** @type {Resources} */
        this.resources = pulumi.output({});
    }

    /**
     * @param {string} groupVersionKind
     * @param {string[]} names The name, after the namespace if the manifest has one.
     */
    getResource(groupVersionKind, ...names) {
        const key = `${groupVersionKind}::${names.filter((part) => part !== undefined).join("/")}`;
        return this.resources.apply((resources) => resources[key]);
    }

    /**
     * @param {string} groupVersionKind
     * @param {string[]} names
     */
    getCustomResource(groupVersionKind, ...names) {
        return this.getResource(groupVersionKind, ...names);
    }

    /**
     * @param {string} groupVersionKind
     * @param {string[]} namesAndProperty
     */
    getResourceProperty(groupVersionKind, ...namesAndProperty) {
        const resource = this.getResource(groupVersionKind, ...namesAndProperty.slice(0, -1));
        return resource.apply((found) => Reflect.get(found, namesAndProperty[namesAndProperty.length - 1]));
    }
}

/**
 * @param {CollectionComponentResource} component
 * @param {Resources} resources
 */
function finish(component, resources) {
    Object.assign(component, { resources, ready: resources.apply((all) => Object.values(all)) });
}

class ConfigGroup extends CollectionComponentResource {
    /**
     * @param {string} name
     * @param {GroupConfig} config
     * @param {pulumi.ComponentResourceOptions} [opts]
     */
    constructor(name, config, opts) {
        super("kubernetes:yaml:ConfigGroup", name, config, opts);
        finish(this, parse(config, getChildOpts(this, opts)));
    }
}

class ConfigFile extends CollectionComponentResource {
    /**
     * @param {string} name
     * @param {Config & { file?: string }} [config]
     * @param {pulumi.ComponentResourceOptions} [opts]
     */
    constructor(name, config, opts) {
        super("kubernetes:yaml:ConfigFile", prefixed(config, name), config, opts);
        const file = config?.file || prefixed(config, name);
        const children = getChildOpts(this, opts);
        const read = isUrl(file) ? download(file) : Promise.resolve(fs.readFileSync(file, "utf8"));
        const manifests = read.then((text) => render("kubernetes:yaml:decode", { text }, children));
        finish(this, register(manifests, { ...config, resourcePrefix: config?.resourcePrefix || undefined }, children));
    }
}

class Directory extends CollectionComponentResource {
    /**
     * @param {string} name
     * @param {Config & { directory: string }} config
     * @param {pulumi.ComponentResourceOptions} [opts]
     */
    constructor(name, config, opts) {
        super("kubernetes:kustomize:Directory", prefixed(config, name), config, opts);
        const children = getChildOpts(this, opts);
        const manifests = render("kubernetes:kustomize:directory", { directory: config.directory }, children);
        finish(this, register(manifests, config, children));
    }
}

/**
 * The options of a chart or of its download, with the keys that the provider reads.
 * @param {object} options
 */
function inSnakeCase(options) {
    const snake = (/** @type {string} */ key) =>
        key === "untardir" ? "untar_dir" : key.replace("CRD", "Crd").replace(/[A-Z]/g, "_$&").toLowerCase();
    const given = Object.entries(options).filter(([, value]) => value);
    return Object.fromEntries(given.map(([key, value]) => [snake(key), value]));
}

class Chart extends CollectionComponentResource {
    static __pulumiType = "kubernetes:helm.sh/v3:Chart";

    /**
     * @param {string} releaseName
     * @param {Config} config
     * @param {pulumi.ComponentResourceOptions} [opts]
     */
    constructor(releaseName, config, opts) {
        const name = prefixed(config, releaseName);
        const aliases = [{ type: "kubernetes:helm.sh/v2:Chart" }, ...(opts?.aliases ?? [])];
        super(Chart.__pulumiType, name, config, { ...opts, aliases });
        const resolved = pulumi.output(config);
        Reflect.get(resolved, "isKnown").then((/** @type {boolean} */ isKnown) => {
            if (!isKnown) {
                pulumi.log.info(
                    "The chart's objects are not in this preview, since some of its values are unknown.",
                    this,
                );
            }
        });
        finish(
            this,
            resolved.apply((known) => this.parseChart(known, name, opts)),
        );
    }

    /**
     * @param {any} obj
     * @returns {obj is Chart}
     */
    static isInstance(obj) {
        return obj?.__pulumiType === Chart.__pulumiType;
    }

    /**
     * @param {Config & { fetchOpts?: object }} config
     * @param {string} releaseName
     * @param {pulumi.ComponentResourceOptions} [opts]
     */
    parseChart(config, releaseName, opts) {
        const fetchOpts = config.fetchOpts && inSnakeCase(config.fetchOpts);
        const jsonOpts = JSON.stringify(inSnakeCase({ ...config, fetchOpts, releaseName, transformations: undefined }));
        const children = getChildOpts(this, opts);
        return register(render("kubernetes:helm:template", { jsonOpts }, children), config, children);
    }
}

exports.manifests = {
    Chart,
    CollectionComponentResource,
    ConfigFile,
    ConfigGroup,
    Directory,
    getChildOpts,
    getInvokeOpts,
    parse,
    skipAwait,
};
