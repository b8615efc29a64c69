//! `k8sgen wire`: the edits that it makes. Its modules run wired programs with the real tools.

mod go;
mod nodejs;
mod python;
mod team;

use serde_json::{Value, json};

use crate::support::crd::add_field;
use crate::support::server::{Server, example};
use crate::support::{Space, assert_same_tree, repository, tree};

const PREPARE: &str = "node ./.k8sgen-wiring/nodejs/refresh.cjs";

/// A project after `init`, with a Widget and these files.
fn project(files: &[(&str, &str)]) -> Space {
    let space = Space::with(&["widget.yaml"]).with_args(&[]);
    files.iter().for_each(|(path, text)| space.write(path, text));
    space.run(&["init", "crds"]).succeeds();
    space
}

fn stack(runtime: &str) -> String {
    format!("name: app\nruntime: {runtime}\n")
}

/// Wires the project, and checks that doing it again changes nothing.
#[track_caller]
fn wire(space: &Space) {
    space.run(&["wire"]).succeeds();
    let before = space.tree("");
    space.run(&["wire"]).succeeds().says("nothing to change");
    assert_same_tree(&space.tree(""), &before);
}

/// The text of a manifest after `wire`, in a project that also has `others`.
#[track_caller]
fn wired(runtime: &str, (name, text): (&str, &str), others: &[(&str, &str)]) -> String {
    let space = project(&[&[("Pulumi.yaml", &*stack(runtime)), (name, text)], others].concat());
    wire(&space);
    space.read(name)
}

#[track_caller]
fn assert_refused(space: &Space, cause: &str) {
    let before = space.tree("");
    space.run(&["wire"]).exits(2).says(cause);
    assert_same_tree(&space.tree(""), &before);
}

#[test]
fn requirements_get_one_line_in_the_place_of_the_sdk() {
    for (before, after) in [
        ("# Ours\npulumi>=3  # why", "# Ours\npulumi>=3  # why\n./.k8sgen-wiring/python\n"),
        ("-e ./sdk/python  # CRDs\npulumi\n", "./.k8sgen-wiring/python  # CRDs\npulumi\n"),
        ("pulumi_crds==0.1\npulumi-crds-extra\n", "./.k8sgen-wiring/python\npulumi-crds-extra\n"),
        ("pulumi-crds @ file:./sdk/python\n./sdk/python[dev]\n-e sdk/python#egg=a\n", "./.k8sgen-wiring/python\n"),
        ("../.k8sgen-wiring/python\n", "./.k8sgen-wiring/python\n"),
        ("\u{feff}a\r\nb\nc\r\n", "\u{feff}a\r\nb\nc\r\n./.k8sgen-wiring/python\r\n"),
    ] {
        assert_eq!(wired("python", ("requirements.txt", before), &[("pyproject.toml", "[tool.ruff]\n")]), after);
    }
}

#[test]
fn a_file_in_utf_16_stays_so() {
    let utf_16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let space = project(&[("Pulumi.yaml", &stack("python"))]);
    space.write("requirements.txt", utf_16("\u{feff}pulumi\r\n"));
    wire(&space);
    assert_eq!(space.tree("")["requirements.txt"], utf_16("\u{feff}pulumi\r\n./.k8sgen-wiring/python\r\n"));
}

#[test]
fn a_manifest_of_uv_keeps_its_layout() {
    let own = "\"k8sgen-wiring==0+local\"";
    let source = "[tool.uv.sources]\nk8sgen-wiring = { path = \".k8sgen-wiring/python\" }\n";
    for (before, after) in [
        ("['a']  # all", format!("['a', {own}]  # all")),
        ("[]", format!("[{own}]")),
        ("[\n  'a',  # why\n]", format!("[\n  'a',  # why\n  {own},\n]")),
        ("[\n\t'a'  # why\n]", format!("[\n\t'a',  # why\n\t{own}\n]")),
    ] {
        let manifest = |list: &str| format!("# Ours\n[project]\nname  = 'app'\ndependencies = {list}\n");
        assert_eq!(
            wired("python", ("pyproject.toml", &manifest(before)), &[]),
            format!("{}\n{source}", manifest(&after))
        );
    }

    let by_hand = "[project]\ndependencies = ['pulumi-crds', 'a']\n\n[tool.uv.workspace]\nmembers = ['sdk/python']\n\n\
                   [tool.uv.sources]\npulumi-crds = { workspace = true }\n";
    let after = format!("[project]\ndependencies = [{own}, 'a']\n\n[tool.uv.workspace]\nmembers = []\n\n{source}");
    assert_eq!(wired("python", ("pyproject.toml", by_hand), &[]), after);
}

#[test]
fn the_rest_of_a_toml_file_keeps_its_order_and_its_comments() {
    let rest = "[ tool . ruff ]\nlint.select = ['E']\nline-length = 100\nlint.ignore = []\n";
    let manifest = |own: &str, sdk: &str, exclude: &str| {
        format!(
            "[project]\nurls.a = 'a'\nname = 'app'\nurls.b = 'b'\nversion = '1'\ndependencies = [{own}]\n\n\
             [dependency-groups]\ndev = [\n  'pytest',  # why\n{sdk}]\n\n\
             [tool.uv.workspace]\nmembers = ['*']\n{exclude}\n"
        )
    };
    let before = manifest("", "  'pulumi-crds',  # ours\n", "") + rest;
    let after = manifest("\"k8sgen-wiring==0+local\"", "", "exclude = [\"sdk\"]\n");
    let source = "[tool.uv.sources]\nk8sgen-wiring = { path = \".k8sgen-wiring/python\" }\n\n";
    assert_eq!(wired("python", ("pyproject.toml", &before), &[]), [&after, source, rest].concat());
}

#[test]
fn a_manifest_that_another_project_has_wired_is_refused() {
    for (runtime, name, text) in [
        ("python", "requirements.txt", ""),
        ("python", "pyproject.toml", "[project]\n"),
        ("nodejs", "package.json", "{}"),
    ] {
        let space = Space::with(&["widget.yaml"]);
        space.git(&["init"]);
        space.write(name, text);
        for folder in ["a", "b"] {
            space.write(&format!("{folder}/Pulumi.yaml"), stack(runtime));
            let config = format!("[[package]]\nsources = ['../crds']\nlanguages = ['{runtime}']\n");
            space.write(&format!("{folder}/k8sgen.toml"), config);
        }
        space.run(&["wire", "--config", "a/k8sgen.toml"]).succeeds();
        let before = space.tree("");
        space.run(&["wire", "--config", "b/k8sgen.toml"]).exits(2).says("wired to another project");
        space.run(&["wire", "--config", "a/k8sgen.toml"]).succeeds();
        assert_same_tree(&space.tree(""), &before);
    }
}

#[test]
fn a_script_that_always_succeeds_hides_no_failure_of_the_wiring() {
    let manifest = wired("nodejs", ("package.json", r#"{"scripts": {"prepare": "husky || true"}}"#), &[]);
    assert!(manifest.contains(&format!("{PREPARE} && (husky || true)")), "{manifest}");
}

#[test]
fn a_manifest_of_poetry_keeps_its_layout() {
    let (head, tail) = ("[tool.poetry.dependencies]\npython = '^3.10'  # ours\n", "\n[tool.black]\n");
    let after = format!("{head}k8sgen-wiring = {{ path = \".k8sgen-wiring/python\" }}\n{tail}");
    assert_eq!(wired("python", ("pyproject.toml", &format!("{head}{tail}")), &[]), after);
}

#[test]
fn a_package_json_keeps_its_layout_and_its_scripts() {
    let before = "{\r\n\t\"scripts\": { \"prepare\": \"husky\" },\r\n\t\"dependencies\": {\r\n\
                  \t\t\"@pulumi/pulumi\": \"3.200.0\"\r\n\t},\r\n\t\"name\": \"app\"\r\n}";
    let after = format!(
        "{{\r\n\t\"scripts\": {{ \"prepare\": \"{PREPARE} && husky\" }},\r\n\t\"dependencies\": {{\r\n\
         \t\t\"@pulumi/crds\": \"file:sdk/nodejs\",\r\n\t\t\"@pulumi/kubernetes\": \"^4.20.0\",\r\n\
         \t\t\"@pulumi/pulumi\": \"3.200.0\"\r\n\t}},\r\n\t\"name\": \"app\"\r\n}}"
    );
    assert_eq!(wired("nodejs", ("package.json", before), &[]), after);
}

#[test]
fn a_compiler_that_would_write_over_the_sdk_is_told_to_leave_it_out() {
    let wired_with = |text: &str| wired("nodejs", ("tsconfig.json", text), &[("package.json", "{}")]);
    let defaults =
        "{\n  // Mine.\n  \"compilerOptions\": {\n    // \"outDir\": \"dist\",\n    \"strict\": true,\n  }\n}\n";
    assert_eq!(wired_with(defaults), defaults.replace("  }\n}", "  },\n  \"exclude\": [\"sdk\"]\n}"));
    for kept in
        [r#"{"exclude": ["./sdk/**"]}"#, r#"{"files": ["index.ts"]}"#, r#"{"compilerOptions": {"outDir": "bin"}}"#, "{"]
    {
        assert_eq!(wired_with(kept), kept);
    }
}

#[test]
fn the_tool_of_a_node_program_decides_its_link_and_its_script() {
    for (manifest, other, protocol, script) in [
        ("{}", "package-lock.json", "file", "prepare"),
        ("{}", "pnpm-lock.yaml", "link", "prepare"),
        ("{}", "yarn.lock", "link", "postinstall"),
        (r#"{"packageManager": "yarn@4.0.0"}"#, "package-lock.json", "link", "postinstall"),
    ] {
        let manifest: Value = wired("nodejs", ("package.json", manifest), &[(other, "")]).parse().unwrap();
        assert_eq!(manifest["dependencies"]["@pulumi/crds"], format!("{protocol}:sdk/nodejs"));
        assert_eq!(manifest["scripts"], json!({script: PREPARE}));
    }
}

#[test]
fn pulumi_refreshes_the_sdk_before_it_compiles() {
    let option = "--require=./.k8sgen-wiring/nodejs/refresh.cjs";
    let stack = |args: &str| format!("name: app\nruntime:\n  name: nodejs\n  options:\n    nodeargs: {args} # ours\n");
    let after = wired("nodejs", ("Pulumi.yaml", &stack("--trace-warnings")), &[("package.json", "{}")]);
    assert_eq!(after, stack(&format!("{option} --trace-warnings")));

    let space = project(&[("Pulumi.yaml", "{name: app, runtime: nodejs}"), ("package.json", "{}")]);
    space.run(&["wire"]).succeeds().says("Pulumi.yaml is left as it is").says(option);
}

#[test]
fn a_go_module_gets_a_replacement_and_a_directive() {
    let replaced = "module app\n\nreplace example.com/pulumi-crds => ./sdk/go\n";
    let required = replaced.replace("replace", "require example.com/pulumi-crds v0.0.0\n\nreplace");
    assert_eq!(wired("go", ("go.mod", "module app"), &[]), required);
    assert_eq!(wired("go", ("go.mod", replaced), &[]), replaced);
    let block = |path: &str| format!("module app\n\nreplace (\n\texample.com/pulumi-crds => {path} // ours\n)\n");
    assert_eq!(wired("go", ("go.mod", &block("../old")), &[]), block("./sdk/go"));
}

#[test]
fn a_dry_run_shows_the_edits_and_makes_none() {
    let space = project(&[("Pulumi.yaml", &stack("python")), ("requirements.txt", "pulumi\n")]);
    let before = space.tree("");
    space.run(&["wire", "--dry-run"]).succeeds().says(" pulumi\n+./.k8sgen-wiring/python\n").says("+/sdk/\n");
    let mut planned = space.run(&["wire", "--dry-run", "--json"]).succeeds().event();
    assert_same_tree(&space.tree(""), &before);

    assert_eq!(
        [&planned["programs"], &planned["commands"]],
        [&json!(["."]), &json!(["pip install -r requirements.txt"])]
    );
    planned["dry_run"] = false.into();
    assert_eq!(space.run(&["wire", "--json"]).succeeds().events().last(), Some(&planned));
}

#[test]
fn nothing_changes_unless_all_can_be_wired() {
    let space = project(&[("a/Pulumi.yaml", &stack("python")), ("b/Pulumi.yaml", &stack("nodejs"))]);
    assert_refused(&space, "the program in b has no package.json");
    space.write("b/package.json", "{,}");
    assert_refused(&space, "not valid JSON");
    space.write("b/package.json", r#"{"scripts": []}"#);
    assert_refused(&space, "`scripts` is no object");
    space.write("b/package.json", r#"{"packageManager": "bun@1.2.0"}"#);
    assert_refused(&space, "it is for bun");
    space.write("b/package.json", "{}");
    space.write("a/requirements.txt", "pulumi==3.200.0 --hash=sha256:00\n");
    assert_refused(&space, "has a hash");
    space.write("a/requirements.txt", "");
    space.write("sdk/python/pyproject.toml", "# Mine.\n");
    assert_refused(&space, "sdk/python/pyproject.toml");
    space.remove("sdk");
    space.write("crds/broken.yaml", "kind: CustomResourceDefinition\na: [");
    assert_refused(&space, "broken.yaml");
    space.remove("crds/broken.yaml");

    // The files that sort before this one are written by the time it fails.
    space.write(".k8sgen-wiring/python", "No folder.");
    assert_refused(&space, "cannot write .k8sgen-wiring/python/");
    space.remove(".k8sgen-wiring");
    wire(&space);
}

#[test]
fn the_sdk_is_ignored_unless_it_is_committed() {
    let repository = |files: &[(&str, &str)]| {
        let space = project(&[&[("Pulumi.yaml", &*stack("go")), ("go.mod", "module app\n")], files].concat());
        space.git(&["init"]);
        space
    };
    for (files, ignored) in [
        (&[(".gitignore", "*.log")][..], "*.log\n/sdk/\n"),
        (&[(".gitignore", "sd?\n")], "sd?\n"),
        (&[("sdk/other/main.go", "")], "/sdk/go/\n/sdk/.k8sgen-*\n"),
    ] {
        let space = repository(files);
        wire(&space);
        assert_eq!(space.read(".gitignore"), ignored);
    }

    let space = repository(&[]);
    space.build();
    space.commit();
    wire(&space);
    assert!(!space.exists(".gitignore"));
}

#[test]
fn a_rule_that_hides_the_wiring_from_git_gets_a_warning() {
    let space = project(&[("Pulumi.yaml", &stack("python")), (".gitignore", "*.json\n")]);
    space.git(&["init"]);
    space.run(&["wire"]).succeeds().says("git ignores .k8sgen-wiring/python/wiring.json");
}

#[test]
fn init_and_wire_find_each_stack_of_a_monorepo() {
    let space = Space::with(&["widget.yaml"]);
    for (path, text) in [
        ("stacks/api/Pulumi.yaml", "name: api\n# runtime: python\nruntime:\n  name: go\n"),
        ("stacks/api/go.mod", "module api\n"),
        (
            "stacks/my web/Pulumi.yml",
            "name: web\ndescription: 'runtime: python'\nruntime: nodejs\nmain: src/index.ts\n",
        ),
        ("stacks/my web/package.json", "{}"),
        ("stacks/my web/src/index.ts", ""),
        ("stacks/plain/Pulumi.yaml", "name: plain\nruntime: yaml\n"),
        ("stacks/api/testdata/Pulumi.yaml", "name: fixture\nruntime: python\n"),
        ("other/Pulumi.yaml", "name: other\nruntime: python\n"),
        ("other/k8sgen.toml", ""),
    ] {
        space.write(path, text);
    }
    let init = space.run(&["init"]).succeeds().says("stacks/my web (nodejs), stacks/api (go)");
    assert!(init.stdout.ends_with("  k8sgen wire\n"), "{}", init.stdout);
    assert!(space.read("k8sgen.toml").contains(r#"languages = ["nodejs", "go"]"#));

    space.run(&["wire", "stacks/api"]).succeeds().says("(cd stacks/api && go mod tidy)");
    assert_eq!(space.read("stacks/my web/package.json"), "{}");
    space.run(&["wire"]).succeeds().says("(cd 'stacks/my web' && npm install)").says("has no SDK to wire");
    assert!(space.read("stacks/api/go.mod").contains("=> ../../sdk/go\n"));
    assert!(space.read("stacks/my web/package.json").contains("file:../../sdk/nodejs"));
    assert!(space.read("stacks/my web/Pulumi.yml").contains("--require=../../../.k8sgen-wiring/"));
}

#[test]
fn a_yaml_project_has_no_sdk_to_wire() {
    let space = Space::with(&["widget.yaml"]);
    space.write("Pulumi.yaml", stack("yaml"));
    space.run(&["init"]).succeeds().says("no SDK to wire").hides("dotnet").hides("k8sgen wire");
    assert_refused(&space, "no SDK to wire");
}

#[test]
fn init_names_a_project_file_that_it_cannot_read() {
    let space = Space::with(&["widget.yaml"]);
    space.write("app/Pulumi.yaml", "runtime: [");
    space.run(&["init", "crds"]).succeeds().says("app/Pulumi.yaml is passed over");
    assert_refused(&space, "app/Pulumi.yaml");
}

#[test]
fn only_a_wired_sdk_lists_its_inputs_and_with_no_path_of_the_machine() {
    let (space, server) = (project(&[("Pulumi.yaml", &stack("python"))]), Server::start());
    space.configure(&format!("'crds', '{}'", server.serve("/gadget.yaml", example("gadget.yaml"))));
    space.build();
    assert!(!space.exists("sdk/.k8sgen-inputs"));
    wire(&space);
    let list = space.read("sdk/.k8sgen-inputs");
    let rows: Vec<Vec<&str>> = list.lines().skip(1).map(|line| line.split(' ').step_by(2).collect()).collect();
    assert_eq!(
        rows,
        [["file", "k8sgen.toml"], ["pin", "k8sgen.lock"], ["file", "crds/widget.yaml"], ["folder", "crds"]]
    );

    space.run(&["check", "--config", space.path("k8sgen.toml").to_str().unwrap()]).succeeds();
    space.edit("crds/widget.yaml", |text| format!("# A comment.\n{text}"));
    space.run(&["check"]).exits(1).says(".k8sgen-inputs");
    space.edit("crds/widget.yaml", add_field("colour"));
    space.build();
    space.assert_equals_clean_build();

    space.configure(&format!("'{}'", space.path("crds").display()));
    space.build();
    assert!(!space.read("sdk/.k8sgen-inputs").contains(space.path("").to_str().unwrap()));
}

#[test]
fn the_examples_are_wired() {
    let space = Space::empty();
    space.copy(repository().join("schemas").to_str().unwrap(), "schemas");
    for name in ["go", "python", "typescript"] {
        let files = tree(&repository().join("examples").join(name)).into_iter();
        let is_installed = |path: &str| ["sdk/", "node_modules/", "venv/"].iter().any(|start| path.starts_with(start));
        files
            .filter(|(path, _)| !is_installed(path))
            .for_each(|(path, text)| space.write(&format!("examples/{name}/{path}"), text));
        let config = format!("examples/{name}/k8sgen.toml");
        space.run(&["wire", "--dry-run", "--config", &config]).succeeds().says("nothing to change");
    }
}
