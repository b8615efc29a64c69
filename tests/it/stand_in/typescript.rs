//! The habits of TypeScript programs, and the settings of their compilers.

use std::process::Command;

use serde_json::{Value, json};

use super::{link_packages, with_toys};
use crate::support::tools::tool;
use crate::support::{Run, Space};
use crate::typescript::{equipped, node, script};

const PROGRAM: &str = r#"
import * as crds from "@pulumi/crds";
import * as k8s from "@pulumi/kubernetes";
import { Toy, type ToyArgs } from "@pulumi/crds/toys/v1";
import type { toys } from "@pulumi/crds/types/input";

const spec: toys.v1.ToySpec = { maxLoad: 1 };
const args: ToyArgs = { spec };
export const make = (): unknown[] => [new Toy("a", args), new crds.toys.v1.Toy("b"), new k8s.yaml.ConfigFile("c")];
// @ts-expect-error
export const wrong: ToyArgs = { spec: { maxLoad: "1" } };
"#;

/// A project with both sorts of SDK linked in by their names.
fn linked() -> Space {
    let space = with_toys("nodejs");
    space
        .run(&["build", "kubernetes:builtin", "--include", "core/v1/Secret", "--lang", "nodejs", "--out", "builtin"])
        .succeeds();
    let pulumi = tool("releases/node/newest/node_modules/@pulumi/pulumi");
    let (crds, builtin) = (space.path("sdk/nodejs"), space.path("builtin/nodejs"));
    link_packages(&space, &[("@pulumi/crds", &crds), ("@pulumi/kubernetes", &builtin), ("@pulumi/pulumi", &pulumi)]);
    space
}

#[test]
#[ignore = "needs scripts/test"]
fn programs_keep_their_habits() {
    script(&equipped(with_toys("nodejs")), &["run.ts", "programs/habits.ts", "sdk/nodejs"]).succeeds();
}

#[test]
#[ignore = "needs scripts/test"]
fn the_sdk_is_clean_under_any_settings_of_typescript_5_and_7() {
    let space = linked();
    space.write("package.json", r#"{"type": "module"}"#);
    space.write("src/index.ts", PROGRAM);
    let strictest = "--isolatedDeclarations --erasableSyntaxOnly --noUnusedLocals --noPropertyAccessFromIndexSignature \
                     --noImplicitOverride --importHelpers --rootDir src --outDir bin";
    for compiler in ["node/node_modules", "releases/node/typescript/node_modules"] {
        let tsc = tool(&format!("{compiler}/typescript/bin/tsc"));
        let tsc =
            |args: &str| node(&space, &[tsc.to_str().unwrap()].into_iter().chain(args.split(' ')).collect::<Vec<_>>());
        tsc("--init").succeeds();
        // These defaults take in every file of the project, and so of the SDKs too.
        tsc("--noEmit").succeeds();
        space.edit("tsconfig.json", |text| text.replacen('{', r#"{"include": ["src"],"#, 1));
        tsc(strictest).succeeds();
        node(&space, &["bin/index.js"]).succeeds();
        tsc("--noEmit --module preserve --moduleResolution bundler --types node").succeeds();
        // Pulumi's own declarations fail under some of these settings.
        let errors = tsc("--noEmit --skipLibCheck false").stdout;
        assert!(
            !errors.lines().any(|line| ["src/", "sdk/", "builtin/"].iter().any(|ours| line.starts_with(ours))),
            "{errors}"
        );
        space.remove("tsconfig.json");
    }
    space.assert_equals_clean_build();
}

#[test]
#[ignore = "needs scripts/test"]
fn each_path_serves_es_modules_and_require() {
    let space = linked();
    let paths = json!([
        "crds",
        "crds/toys",
        "crds/toys/v1",
        "crds/toys/v1/index",
        "crds/toys/v1/index.js",
        "crds/types",
        "crds/types/input",
        "crds/types/output.js",
        "crds/utilities",
        "kubernetes/core/v1/secret",
        "kubernetes/helm/v3",
        "kubernetes/helm/v3/helm",
        "kubernetes/yaml",
        "kubernetes/apiextensions",
        "kubernetes/provider",
        "kubernetes/types/enums/core/v1",
    ]);
    space.write(
        "program.mjs",
        format!(
            "import {{ createRequire }} from 'node:module';
             import {{ Toy }} from '@pulumi/crds/toys/v1';
             import {{ ConfigFile, v2 }} from '@pulumi/kubernetes/yaml';
             const require = createRequire(import.meta.url);
             for (const path of {paths}) console.assert((await import(`@pulumi/${{path}}`)).default === require(`@pulumi/${{path}}`), path);
             const same = require('@pulumi/crds/toys/v1/').Toy === Toy;
             console.log(same, require('@pulumi/crds/package.json').name, ConfigFile.name, v2.ConfigGroup.name);"
        ),
    );
    let run = node(&space, &["--no-deprecation", "program.mjs"]).succeeds();
    assert_eq!((&*run.stdout, &*run.stderr), ("true @pulumi/crds ConfigFile ConfigGroup\n", ""));
}

#[test]
#[ignore = "needs scripts/test"]
fn a_glob_matches_and_spells_files_as_in_the_official_sdk() {
    let space = linked();
    for file in ["a/1.yaml", "a/.2.yaml", "a/b/3.yaml", "a/b/c/4.yml", "real/5.yaml", "real/deep/6.yaml"] {
        space.write(&format!("files/{file}"), "");
    }
    std::os::unix::fs::symlink("../real", space.path("files/a/link")).unwrap();
    let globs = json!([
        "a/1.yaml",
        "./a/*.yaml",
        "a/**/*.y*ml",
        "**/*.yaml",
        "./**/*.yaml",
        "*/{1,5}.yaml",
        "a/.*",
        "a/b/../[0-9].yaml",
        "../files/a/1.yaml",
        "../crds/*.json",
        "a/1.yaml/x",
        "a/link/**/*.yaml",
        space.path("files/a/?.yaml"),
    ]);
    let program = format!(
        "const assert = require('node:assert'), pulumi = require('@pulumi/pulumi'), {{ yaml }} = require('@pulumi/kubernetes');
         const {{ globSync }} = require({});
         process.chdir('files');
         pulumi.runtime.setMocks({{ newResource: () => ({{ id: '', state: {{}} }}), call: () => ({{}}) }});
         const matched = (files) => {{
             const names = [], transformations = [({{ name }}) => void names.push(name)];
             new yaml.ConfigGroup(String(files), {{ files }}, {{ transformations }});
             return names.slice(1).sort();
         }};
         for (const glob of {globs}) assert.deepEqual(matched(glob), globSync(glob, {{ dotRelative: true, nodir: true }}).sort(), glob);
         assert.throws(() => matched('{{a/1,real/5}}.yaml'), /in braces/);",
        json!(tool("node/node_modules/glob")),
    );
    node(&space, &["-e", &program]).succeeds();
}

#[test]
#[ignore = "needs scripts/test"]
fn npm_run_build_makes_the_folder_that_scripts_for_crd2pulumi_point_at() {
    let space = with_toys("nodejs");
    space.run(&["crd2pulumi", "--nodejsPath", "mimic", "crds/toy.json"]).succeeds();
    Run::from(Command::new("npm").args(["run", "build"]).current_dir(space.path("mimic")).output().unwrap()).succeeds();
    space.run(&["crd2pulumi", "--nodejsPath", "mimic", "crds/toy.json"]).succeeds();
    assert!(space.exists("mimic/bin/index.js") && space.exists("mimic/bin/index.d.ts"));

    // The folder stands on its own, as it must to be published.
    space.copy("mimic/bin", "published");
    space.remove("mimic");
    link_packages(&space, &[("@pulumi/crds", &space.path("published"))]);
    let program =
        "console.log(require('./published/index.js').toys.v1.Toy.name, require('@pulumi/crds/toys/v1/toy').Toy.name)";
    assert_eq!(node(&space, &["-e", program]).succeeds().stdout, "Toy Toy\n");
}

/// Pulumi asks that the package lies below `node_modules/@pulumi`, so the compiler must not follow a link to it.
#[test]
#[ignore = "needs scripts/test"]
fn a_component_can_expose_a_resource() {
    let space = with_toys("nodejs");
    link_packages(&space, &[("@pulumi/crds", &space.path("sdk/nodejs"))]);
    space.write(
        "tsconfig.json",
        r#"{"compilerOptions": {"module": "commonjs", "target": "es2020", "preserveSymlinks": true}, "files": ["index.ts"]}"#,
    );
    space.write(
        "index.ts",
        "import * as pulumi from '@pulumi/pulumi';
         import * as crds from '@pulumi/crds';
         export interface BoxArgs { name: string }
         export class Box extends pulumi.ComponentResource {
             toy!: crds.toys.v1.Toy;
             constructor(name: string, args: BoxArgs) { super('box:index:Box', name, args); }
         }",
    );
    let analyze = "const { Analyzer } = require('@pulumi/pulumi/provider/experimental/analyzer');
                   console.log(JSON.stringify(new Analyzer(process.cwd(), 'box', {}, new Set(['Box'])).analyze()));";
    let found: Value = node(&space, &["-e", analyze]).succeeds().event();
    let reference = "/kubernetes/v4.34.2/schema.json#/resources/kubernetes:toys.example.com%2Fv1:Toy";
    assert_eq!(found["components"]["Box"]["outputs"]["toy"]["$ref"], reference);
}
