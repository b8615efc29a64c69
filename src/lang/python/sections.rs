//! A large module keeps its types in the folder `_types`, with two files for each section. Its `_inputs.py` and
//! `outputs.py` offer them all, and load each file when a program first uses it.

use super::classes::ClassKind;
use super::enums;
use super::hints::{Defines, FileScope};
use super::imports::{Depth, Imports, is_helper};
use super::settings::PythonSdk;
use super::text::{header, quoted, quoted_list};
use super::types::{TypeClasses, public_stem, upstream_import};
use crate::lang::file::{File, in_folder};
use crate::lang::part::{PartKey, SectionContext, Side};
use crate::lang::sections::{self, name};
use crate::lang::text::put;
use crate::model::{Module, Section, SectionKey, Text};

const FOLDER: &str = "_types";

fn stem(section: &Section, side: Side) -> String {
    format!("{}_{}s", name(&section.key), side.name())
}

/// Two parts for each section.
pub fn parts(module: &Module) -> Vec<PartKey> {
    if module.sections.is_empty() {
        return Vec::new();
    }
    // A type checker takes a file's imports along with its classes, so a helper must not have any section's name.
    let type_names = module.types.iter().flat_map(|ty| ty.names());
    let clashing_names: Vec<Text> = type_names.filter(|name| is_helper(name)).cloned().collect();
    sections::parts(module, &clashing_names)
}

pub fn files(sdk: &PythonSdk, section: &Section, context: &SectionContext, side: Side) -> Vec<File> {
    let (adjective, module) = (side.name(), &section.module);
    let summary = match &section.key {
        SectionKey::Common => format!("The {adjective} types that the kinds of {module} share."),
        SectionKey::CommonPatches => format!("The {adjective} types that the patches of {module} share."),
        SectionKey::BuiltinKind(file) | SectionKey::CustomKind(file) => {
            format!("The {adjective} types of {file}. Other kinds of {module} may use them too.")
        }
    };
    let classes = TypeClasses::new(sdk, &section.types, side);
    let taken = classes.names_with(context.clashing_names.iter());
    let file = FileScope::new(sdk, Defines::Section(section), Depth::Section, taken);
    let mut files = classes.files(&file, &stem(section, side), &summary, classes.empty_body());
    for file in &mut files {
        file.kind.clone_from(&context.kind);
    }
    in_folder(FOLDER, files)
}

/// `_types/__init__.py`, which tells the runtime where each type is, and has the module's enums.
pub fn index(module: &Module) -> File {
    let mut out = String::new();
    put!(out, "\n_NAMES = {{");
    for section in &module.sections {
        put!(out, "    {}: \"\"\"", quoted(name(&section.key)));
        for name in section.types.iter().flat_map(|ty| ty.names()) {
            out.extend(["        ", name, "\n"]);
        }
        put!(out, "    \"\"\",");
    }
    put!(out, "}}");
    let imports = Imports::new(Depth::Section, []);
    for each in &module.enums {
        enums::print_class(&mut out, &imports, &module.id, each);
    }
    let summary = format!("Which files have which types of {}.", module.id);
    File::new(format!("{FOLDER}/__init__.py"), imports.file_text(&summary, out))
}

/// The `_inputs.py` or `outputs.py` of a module with sections.
pub fn public_file(sdk: &PythonSdk, module: &Module, side: Side) -> File {
    let suffixes = ClassKind::suffixes(sdk, side);
    let mut out = header(&format!("The {} types of {}. Each loads when it is first used.", side.name(), module.id));
    put!(out);
    put!(out, "import typing as _typing");
    put!(out);
    put!(out, "from ..._runtime import gather as _gather");
    for each in &module.enums {
        put!(out, "from .{FOLDER} import {0} as {0}", each.name);
    }
    if sdk.reexports_meta(&module.id) {
        put!(out, "{}", upstream_import(side));
    }
    put!(out);
    put!(out, "if _typing.TYPE_CHECKING:");
    for section in &module.sections {
        import_section(&mut out, section, side, &suffixes);
    }
    put!(out, "else:");
    put!(out, "    _gather(__name__, \"{}s\", suffixes={})", side.name(), quoted_list(&suffixes));
    File::new(format!("{}.py", public_stem(side)), out)
}

/// Pyright reads a file whose names are listed only once a program needs it. A custom kind has too many aliases to list.
fn import_section(out: &mut String, section: &Section, side: Side, suffixes: &[&str]) {
    let stem = stem(section, side);
    if let SectionKey::CustomKind(_) = section.key {
        return put!(out, "    from .{FOLDER}.{stem} import *");
    }
    put!(out, "    from .{FOLDER}.{stem} import (");
    for name in section.types.iter().flat_map(|ty| ty.names()) {
        for suffix in suffixes {
            put!(out, "        {name}{suffix} as {name}{suffix},");
        }
    }
    put!(out, "    )");
}
