//! Inputs that grow in one direction each.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::measure;

pub struct Case {
    /// What the size counts.
    pub name: &'static str,
    /// The smaller of the two sizes. At ten times this, work that grows with the square outweighs the start-up.
    pub small: usize,
    /// Writes the input of a size into an empty folder.
    pub prepare: fn(&Path, usize) -> Invocation,
}

pub struct Invocation {
    pub args: Vec<&'static str>,
    pub expected: Expected,
}

#[derive(Debug)]
pub enum Expected {
    /// The build succeeds, and a file of the SDK holds this text.
    SdkWith(String),
    /// After a first build, each package reports that it wrote nothing.
    NothingToDo {
        packages: usize,
    },
    Says {
        code: i32,
        text: String,
    },
}

pub const JSON_VALUES: usize = 200_000;

pub const SCALABLE: [Case; 11] = [
    Case { name: "kinds in one module, Python", small: 400, prepare: kinds_in_one_module },
    Case { name: "packages, nothing to do", small: 100, prepare: packages },
    Case { name: "packages with a pin each, nothing to do", small: 40, prepare: pinned_packages },
    Case { name: "Chinese field names, schema", small: 3000, prepare: chinese_fields },
    Case { name: "Chinese enum values, schema", small: 3000, prepare: chinese_enum_values },
    Case { name: "CEL rules, diff", small: 5000, prepare: cel_rules },
    Case { name: "files in one folder of a git source", small: 1500, prepare: files_in_git },
    Case { name: "specs merged into one definition", small: 400, prepare: merged_specs },
    Case { name: "fields that refer to one enum of as many values", small: 1000, prepare: shared_enum },
    Case { name: "keys of a chart, in its values, comments, schema and templates", small: 3000, prepare: chart_keys },
    Case { name: "values of JSON that is cut short", small: JSON_VALUES, prepare: cut_json },
];

/// The cases that meet a stated limit, which fixes their sizes. Each grows up to its limit, or is refused past it.
pub const LIMITED: [Case; 3] = [
    Case { name: "links to one folder, the limit", small: MOST_PATHS / 10, prepare: links_to_one_folder },
    Case { name: "levels with two links each to the next, refused", small: 3, prepare: doubling_links },
    Case { name: "versions of one CRD, refused", small: 64, prepare: versions },
];

/// The limits that `docs/schemas.md` and `docs/sources.md` state.
const MOST_VERSIONS: usize = 256;
const MOST_PATHS: usize = 1000;

const STRING: &str = r#"{"type": "string"}"#;

fn kinds_in_one_module(folder: &Path, count: usize) -> Invocation {
    for index in 0..count {
        let nested = object(&format!(r#""field{index}": {STRING}"#));
        let spec = object(&format!(r#""settings": {nested}"#));
        write(folder, &format!("crds/{index}.json"), &crd(&format!("Thing{index}"), 1, &spec));
    }
    build("python", Expected::SdkWith(format!("class Thing{}(", count - 1)))
}

/// Each package has a folder with a subfolder, which a scan must tell from the `out` of every package.
fn packages(folder: &Path, count: usize) -> Invocation {
    for index in 0..count {
        write(folder, &format!("crds/{index}/bases/thing.json"), &small_crd(index));
    }
    configure_packages(folder, count, |index| format!("crds/{index}"))
}

fn pinned_packages(folder: &Path, count: usize) -> Invocation {
    for index in 0..count {
        write(folder, &format!("upstream/{index}.json"), &small_crd(index));
    }
    commit(&folder.join("upstream"));
    configure_packages(folder, count, |index| format!("git+upstream#{index}.json"))
}

fn configure_packages(folder: &Path, count: usize, source: impl Fn(usize) -> String) -> Invocation {
    let package = |index| {
        let source = source(index);
        format!("[[package]]\nname = 'p{index}'\nsources = ['{source}']\nout = 'sdk/{index}'\nlanguages = ['schema']\n")
    };
    write(folder, "k8sgen.toml", &(0..count).map(package).collect::<String>());
    Invocation { args: vec!["build"], expected: Expected::NothingToDo { packages: count } }
}

fn chinese_fields(folder: &Path, count: usize) -> Invocation {
    let fields = joined(count, |index| format!(r#""{}": {STRING}"#, chinese_word(index)));
    write(folder, "crds/thing.json", &crd("Thing", 1, &object(&fields)));
    build("schema", Expected::SdkWith(chinese_word(count - 1)))
}

fn chinese_enum_values(folder: &Path, count: usize) -> Invocation {
    let values = joined(count, |index| format!(r#""{}""#, chinese_word(index)));
    let spec = object(&format!(r#""choice": {{"type": "string", "enum": [{values}]}}"#));
    write(folder, "crds/thing.json", &crd("Thing", 1, &spec));
    build("schema", Expected::SdkWith(chinese_word(count - 1)))
}

/// The two sides share all their rules but one each.
fn cel_rules(folder: &Path, count: usize) -> Invocation {
    for (side, first) in [("old.json", 0), ("new.json", 1)] {
        let rules = joined(count, |index| format!(r#"{{"rule": "self.size != {}"}}"#, first + index));
        let spec =
            format!(r#"{{"properties": {{"size": {{"type": "integer"}}}}, "x-kubernetes-validations": [{rules}]}}"#);
        write(folder, side, &crd("Thing", 1, &spec));
    }
    let expected = Expected::Says { code: 0, text: format!("self.size != {count}") };
    Invocation { args: vec!["diff", "old.json", "new.json"], expected }
}

/// Only one file is a CRD, so that the time goes to finding and reading the files.
fn files_in_git(folder: &Path, count: usize) -> Invocation {
    write(folder, "upstream/crds/thing.json", &small_crd(0));
    for index in 1..count {
        write(folder, &format!("upstream/crds/{index}.yaml"), &format!("kind: ConfigMap\nname: map{index}\n"));
    }
    commit(&folder.join("upstream"));
    let expected = Expected::Says { code: 0, text: format!("\"parse\":{count},") };
    Invocation { args: vec!["build", "git+upstream#crds"], expected }
}

fn merged_specs(folder: &Path, count: usize) -> Invocation {
    for index in 0..count {
        write(folder, &format!("crds/{index}.json"), &spec(&format!(r#""field{index}": {STRING}"#), ""));
    }
    build("python", Expected::SdkWith(format!("field{}", count - 1)))
}

fn shared_enum(folder: &Path, count: usize) -> Invocation {
    let fields = joined(count, |index| format!(r##""field{index}": {{"$ref": "#/definitions/Choice"}}"##));
    let values = joined(count, |index| format!(r#""value{index}""#));
    write(folder, "crds/spec.json", &spec(&fields, &format!(r#""Choice": {{"type": "string", "enum": [{values}]}},"#)));
    build("python,nodejs,go,schema", Expected::SdkWith(format!("value{}", count - 1)))
}

/// A small CRD, and beside it an object of another kind with `count` values.
pub fn whole_json(folder: &Path, count: usize) -> Invocation {
    let data = r#"{"a":1},"#.repeat(count / 2);
    write(folder, "crds/all.json", &format!(r#"[{}, {{"kind": "Data", "data": [{data}0]}}]"#, small_crd(0)));
    build("python", Expected::SdkWith("field0".into()))
}

pub fn cut_json(folder: &Path, count: usize) -> Invocation {
    whole_json(folder, count);
    let file = fs::File::options().write(true).open(folder.join("crds/all.json")).unwrap();
    file.set_len(file.metadata().unwrap().len() - 2).unwrap();
    build("python", Expected::Says { code: 2, text: "crds/all.json".into() })
}

fn links_to_one_folder(folder: &Path, count: usize) -> Invocation {
    write(folder, "shared/thing.json", &small_crd(0));
    fs::create_dir(folder.join("crds")).unwrap();
    for index in 0..count {
        symlink("../shared", folder.join(format!("crds/{index}"))).unwrap();
    }
    build("python", Expected::SdkWith("field0".into()))
}

fn doubling_links(folder: &Path, levels: usize) -> Invocation {
    let mut from = folder.join("crds");
    for level in 1..=levels {
        fs::create_dir(&from).unwrap();
        for name in ["a", "b"] {
            symlink(format!("../level{level}"), from.join(name)).unwrap();
        }
        from = folder.join(format!("level{level}"));
    }
    write(&from, "thing.json", &small_crd(0));
    let is_refused = levels > MOST_PATHS.ilog2() as usize;
    build("python", if is_refused { refusal(MOST_PATHS) } else { Expected::SdkWith("field0".into()) })
}

fn versions(folder: &Path, count: usize) -> Invocation {
    write(folder, "crds/thing.json", &crd("Thing", count, &object(&format!(r#""size": {STRING}"#))));
    let is_refused = count > MOST_VERSIONS;
    build("python", if is_refused { refusal(MOST_VERSIONS) } else { Expected::SdkWith(format!("/v{count}:Thing")) })
}

fn build(languages: &'static str, expected: Expected) -> Invocation {
    Invocation { args: vec!["build", "crds", "--lang", languages], expected }
}

fn refusal(limit: usize) -> Expected {
    Expected::Says { code: 2, text: format!("the limit of {limit}") }
}

fn small_crd(index: usize) -> String {
    crd("Thing", 1, &object(&format!(r#""field{index}": {STRING}"#)))
}

/// A CRD with the versions `v1`, `v2` and so on, each with this schema for its `spec`.
fn crd(kind: &str, versions: usize, spec: &str) -> String {
    let root = object(&format!(r#""spec": {spec}"#));
    let versions = joined(versions, |index| {
        let (number, is_stored) = (index + 1, index == 0);
        format!(
            r#"{{"name": "v{number}", "served": true, "storage": {is_stored}, "schema": {{"openAPIV3Schema": {root}}}}}"#
        )
    });
    let plural = format!("{}s", kind.to_lowercase());
    format!(
        r#"{{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
            "metadata": {{"name": "{plural}.example.com"}},
            "spec": {{"group": "example.com", "scope": "Namespaced", "names": {{"kind": "{kind}", "plural": "{plural}"}},
                      "versions": [{versions}]}}}}"#
    )
}

/// An OpenAPI spec of one kind with these fields. Each of the `other_definitions` ends in a comma.
fn spec(fields: &str, other_definitions: &str) -> String {
    format!(
        r#"{{"swagger": "2.0", "definitions": {{{other_definitions}
            "Thing": {{"type": "object", "properties": {{"metadata": {{"type": "object"}}, {fields}}},
                       "x-kubernetes-group-version-kind": [{{"group": "example.com", "version": "v1", "kind": "Thing"}}]}}}}}}"#
    )
}

fn object(fields: &str) -> String {
    format!(r#"{{"type": "object", "properties": {{{fields}}}}}"#)
}

fn joined(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

/// Two ideographs, which differ for each index and give no letter of an identifier.
fn chinese_word(index: usize) -> String {
    [index / 1000, index % 1000].map(|part| char::from_u32(0x4e00 + part as u32).unwrap()).iter().collect()
}

fn write(folder: &Path, path: &str, text: &str) {
    let path = folder.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// Makes a folder a repository with one commit, packed as a server would have it.
fn commit(folder: &Path) {
    let settings = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"];
    for args in [&["init"][..], &["add", "--all"], &["commit", "--quiet", "--message=All"], &["repack", "-adq"]] {
        let mut git = Command::new("git");
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
        measure::run(git.args(settings).args(args).current_dir(folder), 0);
    }
}

fn chart_keys(folder: &Path, count: usize) -> Invocation {
    let each = |text: fn(usize) -> String| (0..count).map(text).collect::<String>();
    let values = each(|n| format!("# -- Key {n}.\nkey{n}:\n  size: {n}\n  # hidden{n}: true\n"));
    let properties = each(|n| format!(r##""key{n}": {{"$ref": "#/$defs/d{n}"}},"##));
    let definitions = each(|n| format!(r#""d{n}": {{"type": "object"}},"#));
    let schema = format!(r#"{{"properties": {{{properties} "a": {{}}}}, "$defs": {{{definitions} "a": {{}}}}}}"#);
    let template = each(|n| format!("{{{{ $v{n} := .Values.key{n} }}}}{{{{ $v{n}.read{n} }}}}\n"));
    fs::create_dir_all(folder.join("chart/templates")).unwrap();
    let files = [("values.yaml", values), ("values.schema.json", schema), ("templates/a.yaml", template)];
    for (name, text) in files.into_iter().chain([("Chart.yaml", "name: a".into())]) {
        fs::write(folder.join("chart").join(name), text).unwrap();
    }
    let expected = Expected::SdkWith(format!("read{}", count - 1));
    Invocation { args: vec!["build", "--chart", "helm:./chart"], expected }
}
