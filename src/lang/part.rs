//! The parts of a package. A part is printed in one go, and printed again only when its content changes.

use std::any::Any;
use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::classes::{Class, ClassKey};
use super::file::File;
use crate::model::{Chart, Gvk, Module, ModuleSummary, Package, Resource, Section, SectionKey, Text};

/// Whether types are for what a program sends, or for what it reads back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Input,
    Output,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Input, Self::Output];

    pub fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Output => "output",
        }
    }
}

/// The content of a part: all that its files depend on, apart from the package.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Resource(Arc<Resource>),
    Types(Arc<Module>, Side),
    Section(Arc<Section>, Arc<SectionContext>, Side),
    /// The rest of a module, such as the file that exports its names.
    Index(Arc<Module>),
    /// A part that prints itself, so no back end is asked for its files.
    Excerpt(Excerpt),
    /// One class, in a language that gives each its own files.
    Class(Arc<Class>),
    /// The whole module of a chart.
    Chart(Arc<Chart>),
    /// The root of the package.
    Root(Vec<ModuleSummary>),
    /// Every module at once, without shared shapes, for a language that prints the whole package.
    Whole(Vec<Arc<Module>>),
}

/// Names a [`Part`] of a module, whatever its content is at present.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PartKey {
    Resource(Text),
    Types(Side),
    Section(SectionKey, Arc<SectionContext>, Side),
    Index,
    Excerpt(Excerpt),
    Class(ClassKey),
}

/// What the files of a section must know of the rest of its module. It is found once for all sections.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct SectionContext {
    /// The kind that the section is named after.
    pub kind: Option<Gvk>,
    /// The names of the module's types that the language also uses for something else.
    pub clashing_names: Vec<Text>,
}

/// What a language has taken from a whole module for some of its files. It is its own key, so one that changes is a
/// new part.
#[derive(Clone, Debug)]
pub struct Excerpt(pub Arc<dyn ExcerptContent>);

pub trait ExcerptContent: Any + Debug + Send + Sync {
    /// Tells it from the other excerpts of its module, whatever it holds at present.
    fn name(&self) -> &str;

    /// Whether both give the same files.
    fn equals(&self, other: &dyn Any) -> bool;

    /// Its files, with paths from the language's own folder.
    fn files(&self, package: &Package) -> Vec<File>;
}

impl PartialEq for Excerpt {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.equals(&*other.0)
    }
}

impl Eq for Excerpt {}

impl Hash for Excerpt {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.name().hash(state);
    }
}

impl PartKey {
    /// The content of this part, if the module still has it. Classes are kept apart from the module.
    pub fn select(&self, module: &Arc<Module>) -> Option<Part> {
        Some(match self {
            Self::Resource(name) => Part::Resource(module.resource(name)?.clone()),
            Self::Types(side) => Part::Types(module.clone(), *side),
            Self::Section(key, context, side) => {
                let position = module.sections.binary_search_by_key(&key, |section| &section.key).ok()?;
                Part::Section(module.sections[position].clone(), context.clone(), *side)
            }
            Self::Index => Part::Index(module.clone()),
            Self::Excerpt(excerpt) => Part::Excerpt(excerpt.clone()),
            Self::Class(_) => return None,
        })
    }

    /// The usual parts of a module: the types of each side, the index, and each resource.
    pub fn usual(module: &Module) -> impl Iterator<Item = Self> {
        let resources = module.resources.iter().map(|resource| Self::Resource(resource.identity.name.clone()));
        Side::BOTH.map(Self::Types).into_iter().chain([Self::Index]).chain(resources)
    }
}
