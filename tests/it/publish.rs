//! Packages that are fit for a registry: their metadata, their READMEs and their versions.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::crd::{add_field, with_spec};
use crate::support::tools::python_tool;
use crate::support::{Run, Space};
use crate::typescript::{TSC, equipped, node};

const LANGUAGES: [&str; 5] = ["python", "nodejs", "go", "java", "dotnet"];
const PACKAGE: &str = "[[package]]\nsources = ['crds']\nlanguages = ['python', 'nodejs', 'go', 'java', 'dotnet']\n";
const ABOUT: &str = r#"description = 'Widgets & "gadgets" <for> C:\users, $(HOME) 🙂'
license = 'MIT OR Apache-2.0'
repository = 'https://example.com/acme/operator.git'
homepage = 'https://example.com/?a=1&b=2'
"#;
const DESCRIPTION: &str = r#"Widgets & "gadgets" <for> C:\users, $(HOME) 🙂"#;

fn project(more_settings: &str) -> Space {
    let space = Space::with(&["widget.yaml"]).with_args(&[]);
    space.write("k8sgen.toml", [PACKAGE, more_settings].concat());
    space
}

/// The code under a README's heading "Example".
pub fn example(readme: &str) -> &str {
    let block = readme.split_once("## Example").unwrap().1.split("```").nth(1).unwrap();
    block.split_once('\n').unwrap().1
}

#[track_caller]
fn assert_has(space: &Space, path: &str, texts: &[&str]) {
    let content = space.read(path);
    for text in texts {
        assert!(content.contains(text), "{path} lacks {text}:\n{content}");
    }
}

#[test]
fn the_metadata_and_the_version_reach_every_package_file() {
    let space = project(&format!("version = '1.0.0'\n{ABOUT}"));
    space.try_build(&["--sdk-version", "v2.2.0"]).succeeds();
    let repository = "https://example.com/acme/operator.git";

    let python: Value = toml::from_str(&space.read("sdk/python/pyproject.toml")).unwrap();
    let npm: Value = serde_json::from_str(&space.read("sdk/nodejs/package.json")).unwrap();
    for file in [&python["project"], &npm] {
        assert_eq!(
            [&file["version"], &file["description"], &file["license"]],
            ["2.2.0", DESCRIPTION, "MIT OR Apache-2.0"]
        );
    }
    assert_eq!(
        python["project"]["urls"],
        json!({"Homepage": "https://example.com/?a=1&b=2", "Repository": repository})
    );
    assert_eq!([&npm["homepage"], &npm["repository"]["url"]], ["https://example.com/?a=1&b=2", repository]);

    let in_xml =
        ["Widgets &amp; \"gadgets\" &lt;for&gt;", ">MIT OR Apache-2.0<", repository, "?a=1&amp;b=2<", ">2.2.0<"];
    assert_has(&space, "sdk/java/pom.xml", &in_xml);
    assert_has(&space, "sdk/dotnet/Pulumi.Crds.csproj", &[&in_xml[..], &["%24(HOME)"]].concat());
    let in_markdown = r#"Widgets \& "gadgets" \<for\> C:\\users, $(HOME) 🙂"#;
    assert_has(&space, "sdk/go/README.md", &[in_markdown, "MIT OR Apache-2.0", repository]);
    assert_has(&space, "sdk/dotnet/pulumi-plugin.json", &["\"kubernetes\"", "4.34.2"]);

    space.run(&["check", "--sdk-version", "refs/tags/v2.2.0"]).succeeds();
    space.run(&["check"]).exits(1).says("pom.xml");
}

#[test]
fn what_a_registry_would_refuse_gets_a_message() {
    for (setting, message) in [
        ("license = 'Apache 2'", "`Apache 2` is not a valid license"),
        ("license = 'MIT or ISC'", "is not a valid license"),
        ("homepage = 'example.com'", "`example.com` is not a valid URL"),
        ("description = \"a\\nb\"", "is not a valid description"),
        ("java.base-package = 'com/example'", "is not a valid Java package"),
    ] {
        project(setting).try_build(&[]).exits(2).says(message).says("k8sgen.toml:4");
    }
    project("").try_build(&["--sdk-version", "latest"]).exits(2).says("write three numbers");
    project("name = 'Acme'").try_build(&[]).succeeds().says("npm refuses to publish `@pulumi/Acme`");
    project("nodejs.scope = 'Acme'").try_build(&["--deny-warnings"]).exits(2).says("`@Acme/crds`");
}

#[test]
fn each_readme_follows_the_kinds() {
    let space = project("");
    space.build();
    space.write("crds/more.json", crate::support::crd::with_fields("widgets.example.com", "Zip", &["a"]));
    space.build();
    for language in LANGUAGES {
        let rows = ["| `widgets.example.com` | `Widget` | `v1`, `v1beta1` |", "| `Zip` | `v1` |", "WidgetPatch"];
        assert_has(&space, &format!("sdk/{language}/README.md"), &rows);
    }
}

#[test]
fn a_readme_of_the_user_is_kept_whether_it_came_first_or_is_an_edit() {
    let space = project("");
    space.write("sdk/python/README.md", "# Ours\n");
    space.build();
    let (generated, manifest) = (space.read("sdk/java/README.md"), space.read("sdk/.k8sgen-manifest"));
    space.write("sdk/java/README.md", format!("{generated}More.\n"));
    space.try_build(&["--force", "--sdk-version", "3.0.0"]).succeeds();
    space.build();
    space.run(&["check"]).succeeds();
    assert_eq!(space.read("sdk/python/README.md"), "# Ours\n");
    assert_eq!(space.read("sdk/java/README.md"), format!("{generated}More.\n"));

    // Undoing the edit gives the file back to k8sgen, and so does deleting it.
    space.write("sdk/java/README.md", &generated);
    space.build();
    assert_eq!(space.read("sdk/.k8sgen-manifest"), manifest);
    space.remove("sdk/python/README.md");
    space.build();
    assert_has(&space, "sdk/python/README.md", &["pip install pulumi_crds"]);

    space.write("sdk/nodejs/README.md", "# Ours\n");
    space.run(&["clean"]).succeeds();
    assert!(space.exists("sdk/nodejs/README.md") && !space.exists("sdk/python/README.md"));
}

#[test]
fn no_readme_fails_a_build_or_a_check() {
    let space = project("");
    space.write("sdk/java/README.md", "");
    space.build();
    assert_has(&space, "sdk/java/README.md", &["<version>0.1.0</version>"]);

    space.edit("sdk/python/README.md", |text| format!("{text}More.\n"));
    space.edit("sdk/go/README.md", |text| text.replace("## Install", "## Get it"));
    space.run(&["check"]).succeeds();

    space.edit("sdk/.k8sgen-manifest", |text| format!("<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> other\n"));
    space.build();
    assert_has(&space, "sdk/python/README.md", &["More."]);
    assert_has(&space, "sdk/go/README.md", &["## Get it"]);
}

#[test]
fn a_generated_readme_that_the_manifest_does_not_list_is_still_renewed() {
    let space = project("");
    space.build();
    let earlier = space.read("sdk/java/README.md");
    space.try_build(&["--sdk-version", "2.0.0"]).succeeds();
    space.write("sdk/java/README.md", earlier.replace('\n', "\r\n"));
    space.try_build(&["--sdk-version", "3.0.0"]).succeeds();
    assert_has(&space, "sdk/java/README.md", &["<version>3.0.0</version>"]);
}

#[test]
fn an_edit_reaches_java_and_dotnet_under_watch_and_check_sees_them_stale() {
    let space = Space::with(&["widget.yaml"]).with_args(&["crds", "--lang", "java,dotnet"]);
    let java = "sdk/java/src/main/java/com/pulumi/crds/widgets/v1/inputs/WidgetSpecArgs.java";
    let csharp = "sdk/dotnet/Widgets/V1/Inputs/WidgetSpecArgs.cs";
    let watch = space.watch(&[]);
    watch.built();
    space.save_edit("crds/widget.yaml", add_field("colour"));
    // The input and the output of the plain type and of the patch, in each language.
    assert_eq!(watch.built()["written"], 8);
    assert_has(&space, java, &["public Builder colour("]);
    assert_has(&space, csharp, &[" Colour { get; set; }"]);
    watch.interrupt();
    space.assert_equals_clean_build();

    space.edit("crds/widget.yaml", add_field("weight"));
    space.run(&["check", "crds", "--lang", "java,dotnet"]).exits(1).says(java).says(csharp);
}

#[test]
fn csharp_has_names_for_hyphens_and_64_bits_for_int64() {
    let habits = crate::support::repository().join("tests/java/habits.yaml");
    let space = Space::empty().with_args(&[habits.to_str().unwrap(), "--lang", "dotnet"]);
    space.build();
    let members = [
        "Input(\"error-retry\")]\n    public Input<bool>? ErrorRetry",
        "Input<long>? Bytes",
        "InputList<double> Sizes",
    ];
    assert_has(&space, "sdk/dotnet/Demo/V1/Inputs/BuilderSpecArgs.cs", &members);
    let members = ["OutputConstructorParameter(\"error-retry\")] bool? _ErrorRetry", "readonly long? Bytes"];
    assert_has(&space, "sdk/dotnet/Demo/V1/Outputs/BuilderSpec.cs", &members);
    // These two objects differ in nothing else, and are one type in the other languages.
    assert_has(&space, "sdk/dotnet/Demo/V1/Outputs/BuilderSpecNarrow.cs", &["readonly int? Count"]);
    assert_has(&space, "sdk/dotnet/Demo/V1/Outputs/BuilderSpecWide.cs", &["readonly long? Count"]);
}

#[test]
fn copies_of_a_crd_that_differ_in_int64_agree_and_the_wider_integer_wins() {
    let space = Space::empty().with_args(&["crds", "--lang", "dotnet", "--deny-warnings"]);
    let copy = |wide: &str| {
        let integer = |name| json!({"type": "integer", "format": if name == wide { "int64" } else { "int32" }});
        let fields = json!({"a": integer("a"), "b": integer("b"), "c": {"type": "array", "items": integer("c")}});
        with_spec("example.com", "Thing", json!({"type": "object", "properties": fields}))
    };
    let spec = "sdk/dotnet/Example/V1/Inputs/ThingSpecArgs.cs";
    for (file, wide) in [("1", "a"), ("2", "c"), ("3", "")] {
        space.write(&format!("crds/{file}.json"), copy(wide));
    }
    let watch = space.watch(&[]);
    watch.built();
    assert_has(&space, spec, &["Input<long>? A", "Input<int>? B", "InputList<double> C"]);
    space.save_edit("crds/1.json", |_| copy("b"));
    watch.built();
    assert_has(&space, spec, &["Input<int>? A", "Input<long>? B", "InputList<double> C"]);
    watch.interrupt();
    space.assert_equals_clean_build();
}

#[test]
fn diff_names_the_bump_and_warns_of_a_version_that_falls_short() {
    let space = project("");
    space.commit_all("");
    for tag in ["v2.1.3", "v0.4.1"] {
        space.try_git(&["tag", tag]).succeeds();
    }
    let diff = |tag, more: &[&str]| space.run(&[&["diff", "--base", tag], more].concat());
    assert!(!diff("v2.1.3", &[]).succeeds().stdout.contains("bump"));

    space.edit("crds/widget.yaml", add_field("colour"));
    diff("v0.4.1", &[]).succeeds().says("a patch version bump: from 0.4.1 to 0.4.2");
    let enough = diff("v2.1.3", &["--sdk-version", "2.2.0-rc.1"]).says("a minor version bump: from 2.1.3 to 2.2.0");
    assert_eq!(enough.stderr, "");

    space.edit("crds/widget.yaml", |text| text.replace(" size:", " scale:"));
    diff("v0.4.1", &[]).exits(1).says("a minor version bump: from 0.4.1 to 0.5.0");
    space.write("k8sgen.toml", format!("{PACKAGE}version = '2.2.0'\n"));
    diff("v2.1.3", &[]).exits(1).says("the version of crds is 2.2.0, and its changes since 2.1.3 call for 3.0.0");
    let events = diff("v2.1.3", &["--json"]).says("call for 3.0.0").events();
    let compared = events.iter().find(|event| event["event"] == "compared").unwrap();
    assert_eq!(compared["release"], json!({"bump": "major", "base": "2.1.3", "least": "3.0.0"}));

    // The revision's own version goes before that of a tag.
    space.commit_all("");
    space.try_git(&["tag", "v9.0.0"]).succeeds();
    space.edit("crds/widget.yaml", add_field("weight"));
    diff("v9.0.0", &[]).succeeds().says("from 2.2.0 to 2.3.0");
}

#[test]
#[ignore = "needs scripts/test"]
fn twine_accepts_the_python_package_whose_example_runs() {
    let with_exception =
        ABOUT.replace("MIT OR Apache-2.0", "Apache-2.0 WITH LLVM-exception") + "input-types = 'classes'";
    for (settings, own_readme) in [("", None), (ABOUT, Some("# Ours\n")), (&with_exception, None)] {
        let space = project(settings);
        own_readme.inspect(|text| space.write("sdk/python/README.md", text));
        space.build();
        let run = |tool: &str, args: &[&str]| {
            Run::from(python_tool(tool).args(args).current_dir(space.path("")).output().unwrap()).succeeds()
        };
        run("uv", &["build", "--out-dir", "dist", "sdk/python"]);
        let files = ["dist/pulumi_crds-0.1.0-py3-none-any.whl", "dist/pulumi_crds-0.1.0.tar.gz"];
        run("twine", &[&["check", "--strict"], &files[..]].concat());
        run("python", &["-m", "zipfile", "--extract", files[0], "wheel"]);
        let readme = space.read("sdk/python/README.md");
        let license = if settings.is_empty() { "" } else { "License-Expression: " };
        assert_has(&space, "wheel/pulumi_crds-0.1.0.dist-info/METADATA", &[&readme, license]);
        if own_readme.is_none() {
            space.write("example.py", example(&readme));
            space
                .python("import harness\nassert 'example' in harness.run(lambda: __import__('example') and None)")
                .succeeds();
        }
    }
}

#[test]
#[ignore = "needs scripts/test"]
fn npm_accepts_the_package_whose_example_compiles() {
    let space = project(&format!("{ABOUT}nodejs.scope = 'acme'"));
    space.build();
    let mut npm = Command::new("npm");
    npm.args(["publish", "--dry-run", "--offline", "--json"]).current_dir(space.path("sdk/nodejs"));
    let run = Run::from(npm.output().unwrap()).succeeds().says("@acme/crds@0.1.0").says("README.md");
    assert!(!run.stderr.contains("auto-corrected"), "{}", run.stderr);

    let space = equipped(space);
    space.write("app/index.ts", example(&space.read("sdk/nodejs/README.md")));
    std::fs::create_dir_all(space.path("app/node_modules/@acme")).unwrap();
    std::os::unix::fs::symlink(space.path("sdk/nodejs"), space.path("app/node_modules/@acme/crds")).unwrap();
    let options = json!({"strict": true, "noEmit": true, "skipLibCheck": true, "module": "node16", "types": []});
    space.write("app/tsconfig.json", json!({"compilerOptions": options, "files": ["index.ts"]}).to_string());
    node(&space, &[TSC, "--project", "app"]).succeeds();
}
