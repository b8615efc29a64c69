//! Every public name of the official SDK 4.34.2 is in ours, when that is built from all the specs of the corpus.

use std::collections::BTreeSet;
use std::path::Path;

use crate::go::program::{OFFICIAL, go};
use crate::peers::surface::{self, Declaration};
use crate::support::corpus::corpus;
use crate::support::tools::tool;
use crate::support::{Space, tree};
use crate::typescript::{equipped, script};

type Names = BTreeSet<String>;

/// Some names that ours lacks, and why.
struct Exception<'a> {
    reason: &'static str,
    covers: &'a dyn Fn(&str) -> bool,
}

const SLICE_LIST: Exception = Exception {
    reason: "the list of v1alpha3's ResourceSlice is a resource since 1.32, which the official SDK does not merge",
    covers: &|name| {
        name.contains("v1alpha3.ResourceSliceList") || name.contains("v1alpha3.ResourceSlice.ResourceSliceArgs")
    },
};

fn built(language: &str) -> Space {
    let (corpus, space) = (corpus(), Space::empty().with_args(&[]));
    let mut specs = corpus.names("kubernetes");
    // As in the official SDK, the newest spec wins where two differ, and then the oldest.
    specs.reverse();
    specs.rotate_left(1);
    let specs: Vec<String> = specs.iter().map(|name| corpus.path(&format!("kubernetes/{name}"))).collect();
    space.write(
        "k8sgen.toml",
        format!("[[package]]\nsources = {specs:?}\nlanguages = ['{language}']\ngo.module = '{OFFICIAL}'\n"),
    );
    space.try_build(&["--no-cache"]).succeeds();
    space
}

/// `of_1_36` are the names of the official 4.32.0. The corpus ends with Kubernetes 1.36, and 4.34.2 is for 1.37, so a name
/// of an API group counts only if both releases have it.
#[track_caller]
fn assert_has_all(ours: &Names, official: &Names, of_1_36: &Names, exceptions: &[Exception]) {
    let is_of_api = |name: &str| {
        let mut parts = name.split(['.', '/', '#']);
        !parts.clone().any(|part| ["helm", "kustomize", "yaml"].contains(&part))
            && parts.any(|part| matches!(part.as_bytes(), [b'v', b'0'..=b'9', ..]) || part.ends_with("lifecycle"))
    };
    let mut missing: Vec<&String> =
        official.difference(ours).filter(|name| of_1_36.contains(*name) || !is_of_api(name)).collect();
    assert!(official.intersection(ours).count() > 20_000);
    for Exception { reason, covers } in exceptions {
        let count = missing.len();
        missing.retain(|name| !covers(name));
        println!("{} names are missing: {reason}", count - missing.len());
        assert!(missing.len() < count, "no name is missing because {reason}");
    }
    assert!(missing.is_empty(), "{} names are missing: {:#?}", missing.len(), &missing[..missing.len().min(200)]);
}

fn lines(text: &str) -> Names {
    text.lines().map(String::from).collect()
}

#[test]
#[ignore = "needs scripts/test and the corpus"]
fn in_python() {
    let space = built("python");
    let folders = [space.path("sdk/python"), tool("releases/python/official"), tool("releases/python/official-1.36")];
    let [ours, official, of_1_36] =
        folders.map(|folder| lines(&space.python_with(&[folder], &["-m", "names"]).succeeds().stdout));
    assert_has_all(&ours, &official, &of_1_36, &[SLICE_LIST]);
}

#[test]
#[ignore = "needs scripts/test and the corpus"]
fn in_typescript() {
    let space = equipped(built("nodejs"));
    let names = |folder: &str, index: &str| {
        let mut names = lines(&script(&space, &["names.ts", &format!("{folder}/{index}")]).succeeds().stdout);
        let files = tree(&space.path(folder)).into_keys().filter(|path| !path.starts_with("node_modules/"));
        names.extend(files.filter_map(|path| Some(format!("file {}", path.strip_suffix(".js")?))));
        names
    };
    let ours = names("sdk/nodejs", "index.ts");
    let [official, of_1_36] =
        ["@pulumi/kubernetes", "kubernetes-1.36"].map(|name| names(&format!("node_modules/{name}"), "index.d.ts"));
    let exceptions = [
        Exception {
            reason: "it only runs Pulumi's own `plugin install`",
            covers: &|name| name.starts_with("file scripts/"),
        },
        Exception { reason: "it quotes paths for a shell, and nothing uses it", covers: &|name| name == "file path" },
    ];
    assert_has_all(&ours, &official, &of_1_36, &exceptions);
}

/// Whether Go adds this to a type's name, for another type of its family.
fn is_ending(text: &str) -> bool {
    let form = ["Args", "Input", "Output"].iter().find_map(|ending| text.strip_suffix(ending)).unwrap_or(text);
    matches!(form, "" | "Ptr" | "Array" | "Map")
}

fn go_names(folder: &Path) -> Names {
    let mut names = Names::new();
    for (path, content) in tree(folder) {
        let mut package = String::new();
        (surface::go::LANGUAGE.read)(&format!("./{path}"), str::from_utf8(&content).unwrap(), &mut |declaration| {
            match declaration {
                Declaration::Scope(scope) => package = scope,
                Declaration::Name(name) | Declaration::Alias(name, _) => _ = names.insert(format!("{package}.{name}")),
                Declaration::Member { role: "tag", .. } => {}
                Declaration::Member { owner, name, ty, .. } => {
                    let words = surface::words(ty).into_iter().filter_map(surface::go::LANGUAGE.word);
                    names.insert(format!("{package}.{owner}#{name} {}", words.collect::<String>()));
                }
            }
        });
    }
    names
}

#[test]
#[ignore = "needs scripts/test and the corpus"]
fn in_go() {
    let space = built("go");
    let cache = go(&space.path(""), &["env", "GOMODCACHE"]).succeeds().stdout;
    let [official, of_1_36] = ["4.34.2", "4.32.0"]
        .map(|version| go_names(&Path::new(cache.trim()).join(format!("{OFFICIAL}@v{version}/go/kubernetes"))));
    let ours = go_names(&space.path("sdk/go/go/kubernetes"));
    // Each field is compared with its type, so none of ours can hold a type that we lack.
    let is_unused = |name: &str| {
        let owner = name.split('#').next().unwrap();
        let mut bases = (1..=owner.len()).filter(|&end| is_ending(&owner[end..])).map(|end| &owner[..end]);
        bases.any(|base| {
            official.contains(&format!("{base}Args"))
                && !ours.contains(base)
                && !official.contains(&format!("{base}State"))
        })
    };
    let exceptions = [
        SLICE_LIST,
        Exception {
            reason: "no resource takes or gives the type, and only Go's generator prints it",
            covers: &is_unused,
        },
        Exception {
            reason: "the field takes any input, and so the official one's too",
            covers: &|name| name.starts_with("./apiextensions.CustomResourcePatchArgs#Metadata "),
        },
    ];
    assert_has_all(&ours, &official, &of_1_36, &exceptions);
}
