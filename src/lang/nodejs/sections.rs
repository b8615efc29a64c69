//! A large module of custom kinds keeps its types in the folder `_types`, with two files for each section, so that an
//! edit rewrites the types of one kind. Its `_input.d.ts` and `_output.d.ts` offer them all.

use super::declarations::{Declarations, Defines};
use super::js_and_ts::typescript_header;
use super::settings::NodeSdk;
use super::{names, types};
use crate::lang::file::File;
use crate::lang::part::{PartKey, SectionContext, Side};
use crate::lang::sections;
use crate::lang::text::put;
use crate::model::{Module, Section, SectionKey};

/// Whether the module's sections get files. The compiler reads all of them anyway, so they pay only where one kind
/// changes without the others, which those of the built-in API do not. `meta/v1` may offer upstream's types too.
pub fn is_divided(module: &Module) -> bool {
    let has_custom_kind = module.sections.iter().any(|section| matches!(section.key, SectionKey::CustomKind(_)));
    module.sections.len() > 1 && has_custom_kind && !module.id.is_meta()
}

pub fn parts(module: &Module) -> Vec<PartKey> {
    if is_divided(module) { sections::parts(module, &[]) } else { Vec::new() }
}

/// The path of a section's file from the folder of its module, without the extension.
fn stem(section: &Section, side: Side) -> String {
    format!("_types/{}_{}", sections::name(&section.key), side.name())
}

pub fn file(sdk: &NodeSdk, section: &Section, context: &SectionContext, side: Side) -> File {
    let mut file = Declarations::new(sdk, &section.module, Defines::Section(section, side));
    types::declare(&mut file, &section.types, side);
    let path = format!("{}/{}.d.ts", names::folder(&section.module), stem(section, side));
    File { kind: context.kind.clone(), ..File::new(path, file.into_text()) }
}

/// The `_input.d.ts` or `_output.d.ts` of a divided module.
pub fn public_file(module: &Module, side: Side) -> File {
    let mut out = typescript_header();
    for section in &module.sections {
        put!(out, "export * from \"./{}\";", stem(section, side));
    }
    File::new(types::path(module, side), out)
}
