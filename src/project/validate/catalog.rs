//! Finds the schema of a kind among the sources of all packages, or else in the built-in API.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::charts::Charts;
use super::index::{DefinedKind, IndexedInput, Origin, PackageIndex};
use crate::config::PackageConfig;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::Gvk;
use crate::progress::Progress;
use crate::schema::exact::ExactDocument;
use crate::source::Sources;

static BUILTIN: LazyLock<Arc<ExactDocument>> = LazyLock::new(|| Arc::new(ExactDocument::builtin()));

pub struct Catalog {
    packages: Vec<PackageIndex>,
    diagnostics: Vec<Diagnostic>,
    is_upgrade: bool,
}

pub enum Lookup {
    /// The document has the kind.
    Found(Arc<ExactDocument>),
    /// A CRD has the kind, but serves only these other versions.
    NotServed {
        served: Vec<String>,
    },
    Missing {
        similar: Option<Gvk>,
    },
}

/// One version of a kind in one input.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    /// The position of the package, and of the input in it.
    place: (usize, usize),
    input: &'a IndexedInput,
    kind: &'a DefinedKind,
}

impl Catalog {
    pub fn read<'a>(
        packages: impl IntoIterator<Item = (&'a PackageConfig, &'a Sources)>,
        cache_root: Option<&Path>,
        progress: &Progress,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut found = Vec::new();
        let read = |(package, sources)| PackageIndex::read(package, sources, cache_root, progress, &mut found);
        let packages = packages.into_iter().map(read).collect();
        progress.finish();
        if found.iter().any(Diagnostic::is_error) {
            Err(found)
        } else {
            Ok(Self { packages, diagnostics: found, is_upgrade: false })
        }
    }

    /// Marks the sources as the new side of a diff, which has read them too, and has reported their warnings.
    pub fn after_upgrade(self) -> Self {
        Self { diagnostics: Vec::new(), is_upgrade: true, ..self }
    }

    pub fn charts(&mut self) -> Charts {
        Charts::read(self.packages.iter().flat_map(|package| &package.charts), self.is_upgrade, &mut self.diagnostics)
    }

    /// Loads the schemas of these kinds, and gives all that is to be said of the sources.
    pub fn look_up(mut self, kinds: BTreeSet<Gvk>) -> (BTreeMap<Gvk, Lookup>, Vec<Diagnostic>) {
        let mut diagnostics = std::mem::take(&mut self.diagnostics);
        let mut by_name: FxHashMap<_, Vec<Candidate>> =
            kinds.iter().map(|gvk| ((&gvk.group, &gvk.kind), Vec::new())).collect();
        for candidate in self.candidates() {
            let Gvk { group, kind, .. } = &candidate.kind.gvk;
            by_name.get_mut(&(group, kind)).into_iter().for_each(|all| all.push(candidate));
        }
        let choices: Vec<_> =
            kinds.iter().map(|gvk| choose(gvk, &by_name[&(&gvk.group, &gvk.kind)], &mut diagnostics)).collect();

        let needed: BTreeMap<_, _> = choices.iter().flatten().map(|chosen| (chosen.place, chosen.input)).collect();
        let load =
            |(place, input): ((usize, usize), _)| (place, self.packages[place.0].exact_schemas(input).map(Arc::new));
        let documents: BTreeMap<_, _> = needed.into_par_iter().map(load).collect();
        diagnostics.extend(documents.values().filter_map(|document| document.clone().err()));
        diagnostics.extend(self.packages.iter().filter_map(|package| package.cache.take_failure()));

        let lookups = kinds.iter().zip(choices).map(|(gvk, choice)| {
            let lookup = match choice.map(|chosen| &documents[&chosen.place]) {
                Ok(Ok(document)) if document.kinds.contains_key(gvk) => Lookup::Found(document.clone()),
                Err(Some(served)) => Lookup::NotServed { served },
                _ if BUILTIN.kinds.contains_key(gvk) => Lookup::Found(BUILTIN.clone()),
                _ => Lookup::Missing { similar: self.similar(gvk) },
            };
            (gvk.clone(), lookup)
        });
        (lookups.collect(), diagnostics)
    }

    fn candidates(&self) -> impl Iterator<Item = Candidate<'_>> {
        self.packages.iter().enumerate().flat_map(|(package, index)| {
            index.inputs.iter().enumerate().flat_map(move |(position, input)| {
                input.kinds().iter().map(move |kind| Candidate { place: (package, position), input, kind })
            })
        })
    }

    /// A kind that differs only by a slip in its name or its group, or else only in its version.
    fn similar(&self, gvk: &Gvk) -> Option<Gvk> {
        let distance = |known: &Gvk| {
            let slips = |ours: &str, theirs: &str| {
                let is_near = ours.len().abs_diff(theirs.len()) <= 2;
                if is_near { strsim::osa_distance(&ours.to_lowercase(), &theirs.to_lowercase()) } else { 3 }
            };
            let was_moved = matches!(&*gvk.group, "core" | "extensions") && known.kind == gvk.kind;
            let slips = if was_moved { 2 } else { slips(&gvk.kind, &known.kind) + slips(&gvk.group, &known.group) };
            (slips <= 2).then_some((slips, known.version != gvk.version))
        };
        let known = self.candidates().map(|candidate| &candidate.kind.gvk).chain(BUILTIN.kinds.keys());
        known.filter_map(|known| Some((distance(known)?, known))).min().map(|(_, known)| known.clone())
    }
}

/// Chooses among the definitions of a kind as a build does. If a CRD lacks the version, the error has those it serves.
fn choose<'a>(
    gvk: &Gvk,
    candidates: &[Candidate<'a>],
    warnings: &mut Vec<Diagnostic>,
) -> Result<Candidate<'a>, Option<Vec<String>>> {
    let origin = candidates.iter().map(|candidate| candidate.kind.origin).max().ok_or(None)?;
    let best: Vec<&Candidate> = candidates.iter().filter(|candidate| candidate.kind.origin == origin).collect();
    // In one package, a CRD replaces an earlier one with all its versions. Specs add up.
    let last_inputs: BTreeMap<usize, usize> = best.iter().map(|candidate| candidate.place).collect();
    let counts =
        |candidate: &&&Candidate| origin == Origin::Spec || last_inputs[&candidate.place.0] == candidate.place.1;
    let served = || best.iter().filter(counts).filter(|candidate| candidate.kind.is_served);
    let Some(&&chosen) = served().rfind(|candidate| candidate.kind.gvk == *gvk) else {
        let versions: BTreeSet<String> = served().map(|candidate| candidate.kind.gvk.version.to_string()).collect();
        return Err((origin != Origin::Spec).then(|| versions.into_iter().collect()));
    };

    // The order of a package's sources is the user's choice, but that of packages and of a folder's files is not.
    let is_rival = |other: &&&Candidate| {
        let is_overridden = other.place.0 == chosen.place.0 && other.input.input.source != chosen.input.input.source;
        other.kind.gvk == *gvk && other.kind.digest != chosen.kind.digest && !is_overridden && origin != Origin::Spec
    };
    if let Some(rival) = best.iter().find(is_rival) {
        let (winner, loser) = (&chosen.input.input.name, &rival.input.input.name);
        let message = format!("{} is checked against {winner}, and {loser} defines it differently", gvk.kind);
        warnings.push(Diagnostic::warning(Code::DuplicateKind, message).help("choose one with `--source` or `--name`"));
    }
    Ok(chosen)
}
