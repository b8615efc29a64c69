// Writes manifests as typed literals, checks them with their SDK, and compares what Pulumi is sent with each.
// Prints what the compiler has against a manifest, and replays it all the same.
// usage: replay.ts SDK FOLDER_OF_MANIFESTS [SDK FOLDER_OF_MANIFESTS]...
import * as assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import * as pulumi from "@pulumi/pulumi";
import { parseAllDocuments } from "yaml";
import { compile, errors } from "./compiler";
import { known, main, sentFor } from "./engine";

/** Each with the name of its file, and without status and nulls, which a program does not send. */
function manifests(folder: string): { origin: string; manifest: any }[] {
    return fs
        .readdirSync(folder)
        .sort()
        .flatMap((origin) => {
            const text = fs.readFileSync(path.join(folder, origin), "utf8");
            const objects = parseAllDocuments(text, { merge: true, uniqueKeys: false }).map((document) =>
                document.toJS(),
            );
            const plain = (object: any) => JSON.parse(JSON.stringify(object, (_, value) => value ?? undefined));
            return objects
                .filter((object) => object?.apiVersion && object.kind)
                .map(({ status, ...rest }) => ({ origin, manifest: plain(rest) }));
        });
}

function token({ apiVersion, kind }: any): string {
    return `kubernetes:${apiVersion.includes("/") ? "" : "core/"}${apiVersion}:${kind}`;
}

/** The path of each class, by its token. The shortest wins, as a kind `FooPatch` has the token of `Foo`'s patch. */
function classes(module: any, prefix: string): [string, string][] {
    return Object.entries<any>(module).flatMap(([name, member]): [string, string][] => {
        if (typeof member === "function") {
            return [[member.__pulumiType, `${prefix}.${name}`]];
        }
        return typeof member === "object" ? classes(member, `${prefix}.${name}`) : [];
    });
}

const pairs = process.argv.slice(2);
const sdks = pairs.filter((_, index) => index % 2 === 0);
const replays = sdks.flatMap((sdk, set) => {
    const paths = new Map(classes(require(path.resolve(sdk)), "sdk").sort(([, a], [, b]) => b.length - a.length));
    return manifests(pairs[2 * set + 1]).map(({ origin, manifest }, index) => {
        assert.ok(paths.has(token(manifest)), `${sdk} has no class for ${token(manifest)}`);
        const [name, literal] = [`replay-${set}-${index}`, JSON.stringify(manifest, null, 2)];
        const call = `new ${paths.get(token(manifest))}("${name}", ${literal})`;
        fs.writeFileSync(`${name}.ts`, `import * as sdk from "./${sdk}";\nexport const resource = ${call};\n`);
        return { origin, manifest, name, file: path.resolve(`${name}.ts`) };
    });
});

main(async () => {
    const files = replays.map(({ file }) => file);
    const program = compile(sdks, files);
    assert.equal(
        errors(program, (file) => !files.includes(file)),
        "",
    );
    for (const { origin, manifest, name, file } of replays) {
        const refusals = errors(program, (other) => other === file).matchAll(/error TS\d+: (.*)/g);
        for (const refusal of new Set([...refusals].map((match) => match[1]))) {
            console.log(`${origin}: ${refusal}`);
        }
        const { resource } = require(file);
        const { type, inputs } = await sentFor(resource);
        assert.deepEqual([type, inputs], [token(manifest), manifest]);
        const state = { ...manifest, metadata: { name, ...manifest.metadata } };
        for (const key of Object.keys(state).filter((key) => !(key in pulumi.CustomResource.prototype))) {
            assert.deepEqual(await known(resource[key]), state[key]);
        }
    }
    console.log(`${replays.length} manifests replay exactly`);
});
