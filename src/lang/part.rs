//! The parts of a package. A part is printed in one go, and printed again only when its content changes.

use std::sync::Arc;

use crate::model::{Chart, Gvk, Module, ModuleSummary, Resource, Section, SectionKey, Text};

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
}

/// What the files of a section must know of the rest of its module. It is found once for all sections.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct SectionContext {
    /// The kind that the section is named after.
    pub kind: Option<Gvk>,
    /// The names of the module's types that the language also uses for something else.
    pub clashing_names: Vec<Text>,
}

impl PartKey {
    /// The content of this part, if the module still has it.
    pub fn select(&self, module: &Arc<Module>) -> Option<Part> {
        Some(match self {
            Self::Resource(name) => Part::Resource(module.resource(name)?.clone()),
            Self::Types(side) => Part::Types(module.clone(), *side),
            Self::Section(key, context, side) => {
                let position = module.sections.binary_search_by_key(&key, |section| &section.key).ok()?;
                Part::Section(module.sections[position].clone(), context.clone(), *side)
            }
            Self::Index => Part::Index(module.clone()),
        })
    }

    /// The usual parts of a module: the types of each side, the index, and each resource.
    pub fn usual(module: &Module) -> impl Iterator<Item = Self> {
        let resources = module.resources.iter().map(|resource| Self::Resource(resource.identity.name.clone()));
        Side::BOTH.map(Self::Types).into_iter().chain([Self::Index]).chain(resources)
    }
}
