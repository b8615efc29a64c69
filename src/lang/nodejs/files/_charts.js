"use strict";
// What the modules of all charts have in common.
const pulumi = require("@pulumi/pulumi");

/**
 * Where the provider finds a chart.
 * @typedef {{ chart: string, version: string, repository?: string }} Address
 */

/**
 * Adds the repository to options that may have only a login.
 * @param {any} options
 * @param {string} repository
 * @returns {any}
 */
function withRepository(options, repository) {
    if (pulumi.Output.isInstance(options) || options instanceof Promise) {
        return pulumi.output(options).apply((known) => withRepository(known, repository));
    }
    return { ...options, repo: options?.repo ?? repository };
}

/**
 * The arguments of a Chart or a Release, with the pinned chart wherever they name no other.
 * @param {any} args
 * @param {Address} address
 */
function withDefaults(args, address) {
    const all = { ...args, chart: args?.chart ?? address.chart, version: args?.version ?? address.version };
    // Another chart, such as a folder or a mirror, is not in the pinned repository.
    if (address.repository !== undefined && all.chart === address.chart) {
        all.repositoryOpts = withRepository(all.repositoryOpts, address.repository);
    }
    return all;
}

exports.withDefaults = withDefaults;
