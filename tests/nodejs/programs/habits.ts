// What programs rely on, for the CRD `Toy` of `tests/it/stand_in.rs`.
import * as assert from "node:assert/strict";
import * as ts from "typescript";
import { known, main, sent, sentFor } from "../engine";
import { Toy, type ToyArgs } from "../sdk/nodejs/toys/v1";
import { Toy as OldToy } from "../sdk/nodejs/toys/v1beta1";

async function nullsAndUnknownFieldsAreSent() {
    const spec = { limit: null, slots: ["a", null], gate: { until: null }, steps: [{ stepName: "a", other: 1 }] };
    await sentFor(new Toy("nulls", { spec: { ...spec, steps: [{ stepName: "a", other: 1 }] } }));
    assert.deepEqual(sent.get("nulls")?.object.spec, spec);
}

async function aFieldThatTheProviderRenamesIsReadBack() {
    const toy = new Toy("renamed", { spec: { schemaBits: { "x-kubernetes-list-type": "map" } } });
    assert.deepEqual((await sentFor(toy)).inputs.spec, { schemaBits: { "x-kubernetes-list-type": "map" } });
    assert.equal(await known(toy.spec.schemaBits["x-kubernetes-list-type"]), "map");
}

function wrongArgumentsDoNotCompile(): ToyArgs[] {
    return [
        // @ts-expect-error
        { spec: { gate: {} } },
        // @ts-expect-error
        { spec: { maxLoad: null } },
        // @ts-expect-error
        { spec: { template: { note: "a" } } },
    ];
}

function deprecated(toy: Toy) {
    return [toy.spec.apply((spec) => [spec.maxLoad, spec.oldLoad]), OldToy];
}

function anEditorStrikesOutWhatIsDeprecated() {
    const text = ts.sys.readFile(__filename) as string;
    const service = ts.createLanguageService({
        ...ts.sys,
        useCaseSensitiveFileNames: () => true,
        getCompilationSettings: () => ({ module: ts.ModuleKind.Node16, types: [] }),
        getDefaultLibFileName: ts.getDefaultLibFilePath,
        getScriptFileNames: () => [__filename],
        getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(ts.sys.readFile(file) ?? ""),
        getScriptVersion: () => "",
    });
    const found = service.getSuggestionDiagnostics(__filename).filter((each) => each.reportsDeprecated);
    const words = found.map(({ start, length }) => text.slice(start, start + length));
    assert.ok(words.includes("oldLoad") && words.includes("OldToy") && !words.includes("maxLoad"), `${words}`);
}

main(async () => {
    await nullsAndUnknownFieldsAreSent();
    await aFieldThatTheProviderRenamesIsReadBack();
    wrongArgumentsDoNotCompile();
    deprecated(new Toy("toy", { spec: {} }));
    anEditorStrikesOutWhatIsDeprecated();
});
