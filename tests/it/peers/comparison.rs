//! Every public name in crd2pulumi's SDKs for the corpus is in ours, with the same type, short of its known faults.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use rustc_hash::FxHashMap;

use super::peer;
use super::surface::{Declaration, Language, Scope, go, python, typescript, words};
use crate::support::corpus::corpus;
use crate::support::{Run, Space, Tree, repository};

/// Our SDK goes here in every language, since `Space::python` looks for it here.
const OURS: &str = "sdk/python";

const LEGACY: &str = "CRDs of `apiextensions.k8s.io/v1beta1`";

/// What crd2pulumi says of a legacy CRD that has no `versions`, and of the list of a kind that it has left out.
const LEGACY_FAILURES: [&str; 2] = ["no OpenAPI specs to merge", "List/properties/items/items/$ref: type"];

#[test]
#[ignore = "needs scripts/test, K8SGEN_CRD2PULUMI and the corpus"]
fn python_has_every_name_of_crd2pulumi() {
    compare_on_the_corpus(&python::LANGUAGE);
}

#[test]
#[ignore = "needs scripts/test, K8SGEN_CRD2PULUMI and the corpus"]
fn typescript_has_every_name_of_crd2pulumi() {
    compare_on_the_corpus(&typescript::LANGUAGE);
}

#[test]
#[ignore = "needs scripts/test, K8SGEN_CRD2PULUMI and the corpus"]
fn go_has_every_name_of_crd2pulumi() {
    compare_on_the_corpus(&go::LANGUAGE);
}

/// A name of theirs that we lack, or that has another type.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Difference {
    scope: String,
    owner: String,
    member: String,
    theirs: String,
    ours: Option<String>,
}

/// The fault of crd2pulumi that explains a difference, in the words of the migration guide.
fn fault(set: &str, difference: &Difference) -> Option<&'static str> {
    const OF_THE_SERVER: [&str; 7] =
        ["DeleteOptions", "FieldsV1", "Patch", "Preconditions", "ShardInfo", "Status", "Time"];
    let Difference { scope, owner, member, theirs, ours } = difference;
    let is_of_the_server = OF_THE_SERVER.iter().any(|name| owner.starts_with(name));
    let is_defined_twice = matches!(&**member, "jwks_uri" | "mirror_percent" | "proxy_url");
    if ours.is_none() && member.eq_ignore_ascii_case("pulumi_") {
        Some("A field named `pulumi`")
    } else if [owner, theirs].iter().any(|text| text.contains("EnvoyFilterSpecConfigPatchesPatch")) {
        Some("A field named `patch`")
    } else if ours.is_none()
        && (scope.contains("autoscaling/v1") && owner.is_empty() || scope.contains("meta/v1") && is_of_the_server)
    {
        Some("Types of the API server itself")
    } else if theirs.starts_with("name on the wire") && is_defined_twice {
        Some("Two fields with one name in Python")
    } else if ours.is_none() && member.starts_with("__") {
        Some("A field like `-Xms` in Python")
    } else if set.starts_with("legacy-") && is_list_of_missing_kind(difference) {
        Some(LEGACY)
    } else {
        None
    }
}

/// Of a legacy CRD, crd2pulumi writes the list kind alone, so the `items` of its list have no type. Ours are typed.
fn is_list_of_missing_kind(Difference { owner, member, ours, .. }: &Difference) -> bool {
    owner.contains("List") && member.eq_ignore_ascii_case("items") && ours.is_some()
}

fn compare_on_the_corpus(language: &Language) {
    let crd2pulumi = peer("K8SGEN_CRD2PULUMI");
    let corpus = corpus();
    let (mut compared, mut faults, mut unexplained) = (0, BTreeMap::new(), Vec::new());
    for set in corpus.names("crds") {
        let space = Space::empty();
        let files = corpus.names(&format!("crds/{set}"));
        let files = files.iter().filter(|name| name.ends_with(".yaml"));
        let files: Vec<_> = files.map(|name| corpus.path(&format!("crds/{set}/{name}"))).collect();
        let generate = |mut command: Command, out: &str| -> Run {
            command.arg(format!("--{}Path={out}", language.name)).args(&files).output().unwrap().into()
        };
        generate(space.command(&["crd2pulumi", "--no-cache"]), OURS).succeeds();
        let theirs = generate(space.program(&crd2pulumi), "theirs");
        if theirs.code != Some(0) {
            let is_known = LEGACY_FAILURES.iter().any(|words| theirs.stderr.contains(words));
            assert!(set.starts_with("legacy-") && is_known, "crd2pulumi fails on {set}: {}", theirs.stderr);
            *faults.entry(LEGACY).or_insert(0) += 1;
            continue;
        }
        let (count, differences) = compare(language, &space.path("theirs"), &with_imported_types(&space));
        assert!(count > 100, "only {count} names were read from the SDK for {set}");
        compared += count;
        // `MYPY` is a flag that older releases of Pulumi's Python generator set for their own use.
        for difference in differences.into_iter().filter(|difference| difference.owner != "MYPY") {
            match fault(&set, &difference) {
                Some(fault) => *faults.entry(fault).or_insert(0) += 1,
                None => unexplained.push(format!("{set}: {difference:?}")),
            }
        }
    }
    // This bypasses the test harness, which would hide what a passing test prints.
    let _ = writeln!(std::io::stderr(), "{}: compared {compared} names; excused {faults:#?}", language.name);
    assert!(unexplained.is_empty(), "{} differences:\n{}", unexplained.len(), unexplained.join("\n"));
    let guide = fs::read_to_string(repository().join("docs/migration.md")).unwrap();
    faults.keys().for_each(|fault| assert!(guide.contains(fault), "the migration guide lacks: {fault}"));
}

/// Spells out the names that our `meta.v1` in Python imports with a star from the official SDK, and those that a
/// large module imports from its files of aliases and its sections.
fn with_imported_types(space: &Space) -> Tree {
    let mut ours = space.tree(OURS);
    for (path, text) in ours.extract_if(.., |path, _| path.contains("_aliases_")).collect::<Vec<_>>() {
        let module = ours.get_mut(&format!("{}.py", path.rsplit_once("_aliases_").unwrap().0)).unwrap();
        let aliases = str::from_utf8(&text).unwrap().lines().filter(|line| line.contains(" = _"));
        module.extend(aliases.flat_map(|line| (line.replace(" = _", " = ") + "\n").into_bytes()));
    }
    let is_section = |path: &str| path.contains("/_types/") && path.ends_with(".py");
    for (path, text) in ours.extract_if(.., |path, _| is_section(path)).collect::<Vec<_>>() {
        let module = if path.ends_with("_outputs.py") { "outputs" } else { "_inputs" };
        ours.get_mut(&format!("{}/{module}.py", path.split_once("/_types/").unwrap().0)).unwrap().extend(text);
    }
    for module in ["_inputs", "outputs"] {
        if let Some(text) = ours.get_mut(&format!("pulumi_crds/meta/v1/{module}.py")) {
            let program =
                format!("from pulumi_crds.meta.v1 import {module} as m\nfor n in dir(m): print(n, '= upstream')");
            text.extend(space.python(&program).succeeds().stdout.bytes());
        }
    }
    ours
}

/// Returns how many names their SDK has, and how ours differs.
fn compare(language: &Language, theirs: &Path, ours: &Tree) -> (usize, BTreeSet<Difference>) {
    let mut scopes: FxHashMap<String, Scope> = FxHashMap::default();
    for (path, text) in ours {
        let mut current = String::new();
        (language.read)(path, str::from_utf8(text).unwrap(), &mut |declaration| match declaration {
            Declaration::Scope(name) => {
                scopes.entry(name.clone()).or_default();
                current = name;
            }
            other => scopes.get_mut(&current).unwrap().add(other),
        });
    }
    let (mut count, mut differences) = (0, BTreeSet::new());
    for (path, text) in crate::support::tree(theirs) {
        let mut counterpart = Counterpart::default();
        (language.read)(&path, str::from_utf8(&text).unwrap(), &mut |declaration| {
            count += 1;
            if let Declaration::Scope(name) = &declaration {
                counterpart = Counterpart::of(name, &scopes);
            }
            differences.extend(counterpart.difference(language, declaration));
        });
    }
    (count, differences)
}

/// Our side of a scope of theirs.
#[derive(Default)]
struct Counterpart<'a> {
    name: String,
    scope: Option<&'a Scope<'a>>,
    /// The scopes that define the types that it may mention.
    defining_scopes: Vec<&'a Scope<'a>>,
}

impl<'a> Counterpart<'a> {
    fn of(name: &str, scopes: &'a FxHashMap<String, Scope<'a>>) -> Self {
        let folder = name.rsplit_once('/').map_or("", |(folder, _)| folder);
        let defining_scopes =
            [name.into(), format!("{folder}/_inputs"), format!("{folder}/outputs"), format!("{name}/_output")];
        Self {
            name: name.into(),
            scope: scopes.get(name),
            defining_scopes: defining_scopes.iter().filter_map(|name| scopes.get(name)).collect(),
        }
    }

    /// What is missing is reported once, and not again for all that is inside it.
    fn difference(&self, language: &Language, declaration: Declaration) -> Option<Difference> {
        let found = |owner: &str, member: &str, theirs: &str, ours: Option<&str>| {
            let (scope, owner, member, theirs) = (self.name.clone(), owner.into(), member.into(), theirs.into());
            Difference { scope, owner, member, theirs, ours: ours.map(String::from) }
        };
        match (declaration, self.scope) {
            (Declaration::Scope(_), None) => Some(found("", "", "", None)),
            (Declaration::Scope(_), _) | (_, None) => None,
            (Declaration::Name(name) | Declaration::Alias(name, _), Some(ours)) => {
                (!ours.has(name)).then(|| found(name, "", "", None))
            }
            (Declaration::Member { owner, name, role, ty }, Some(ours)) => {
                let Some(members) = ours.members(owner) else {
                    let is_official = self.name.contains("meta/v1") || owner.starts_with("Provider");
                    return (ours.has(owner) && !is_official).then(|| found(owner, "", "a type with members", None));
                };
                let our_type = members.get(&(name, role)).copied();
                let is_same = our_type.is_some_and(|our_type| self.is_same_type(language, ty, our_type));
                (!is_same).then(|| found(owner, name, &format!("{role} {ty}"), our_type))
            }
        }
    }

    fn is_same_type(&self, language: &Language, theirs: &str, ours: &str) -> bool {
        let resolved = |ty: &str| {
            let words = words(ty).into_iter().filter_map(language.word);
            words
                .map(|word| self.defining_scopes.iter().fold(word, |word, scope| scope.resolve(word)))
                .collect::<Vec<_>>()
                .join(" ")
        };
        theirs == ours || self.defining_scopes[0].resolve(theirs) == ours || resolved(theirs) == resolved(ours) || {
            // crd2pulumi's Python says `Any` of an output that is a number or a string.
            resolved(theirs) == resolved(&ours.replace("int | str", "Any"))
        }
    }
}
