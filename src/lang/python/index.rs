//! The `__init__.py` files. Type checkers see plain imports; at run time each name loads when it is first used.

use super::imports::Depth;
use super::text::{header, quoted, quoted_list};
use super::{local_components, names};
use crate::lang::file::File;
use crate::lang::text::put;
use crate::model::Module;

/// A list of more modules than this has a line for each.
const MOST_MODULES_ON_A_LINE: usize = 3;

/// The names that a Python package offers.
#[derive(Default)]
pub struct Exports {
    pub modules: Vec<String>,
    pub files: Vec<ExportedFile>,
    /// Whether the package also offers all that its `_inputs.py` has.
    pub has_inputs: bool,
}

/// A file whose classes its package offers.
pub struct ExportedFile {
    pub stem: String,
    pub classes: Vec<String>,
}

pub fn of_module(module: &Module) -> File {
    let mut exports = Exports { modules: vec!["outputs".into()], files: Vec::new(), has_inputs: true };
    for identity in module.resources.iter().map(|resource| &resource.identity) {
        let classes = vec![identity.name.to_string(), names::args_class(identity)];
        exports.files.push(ExportedFile { stem: identity.file.to_string(), classes });
    }
    if module.has_helm_release() {
        exports.files.push(local_components::HELM.exports());
    }
    let summary = format!("The resources and input types of {}.", module.id);
    File::new("__init__.py", exports.text(&summary, Depth::Module, &[]))
}

impl Exports {
    /// The text of an `__init__.py`. It also imports `more_functions` of the runtime, for code that is appended.
    pub fn text(&self, summary: &str, depth: Depth, more_functions: &[&str]) -> String {
        let functions: Vec<String> =
            ["export"].iter().chain(more_functions).map(|name| format!("{name} as _{name}")).collect();
        let mut out = header(summary);
        put!(out);
        put!(out, "import typing as _typing");
        put!(out);
        put!(out, "from {}_runtime import {}", depth.to_root(), functions.join(", "));
        put!(out);
        put!(out, "if _typing.TYPE_CHECKING:");
        self.plain_imports(&mut out);
        put!(out, "else:");
        self.lazy_imports(&mut out);
        out
    }

    fn plain_imports(&self, out: &mut String) {
        for module in &self.modules {
            put!(out, "    from . import {module} as {module}");
        }
        if self.has_inputs {
            put!(out, "    from ._inputs import *");
        }
        for ExportedFile { stem, classes } in &self.files {
            let classes: Vec<_> = classes.iter().map(|class| format!("{class} as {class}")).collect();
            put!(out, "    from .{stem} import {}", classes.join(", "));
        }
    }

    fn lazy_imports(&self, out: &mut String) {
        put!(out, "    _export(");
        put!(out, "        __name__,");
        if self.modules.len() > MOST_MODULES_ON_A_LINE {
            put!(out, "        modules=[");
            for module in &self.modules {
                put!(out, "            {},", quoted(module));
            }
            put!(out, "        ],");
        } else {
            put!(out, "        modules={},", quoted_list(&self.modules));
        }
        if !self.files.is_empty() {
            put!(out, "        files={{");
            for ExportedFile { stem, classes } in &self.files {
                put!(out, "            {}: {},", quoted(stem), quoted_list(classes));
            }
            put!(out, "        }},");
        }
        if self.has_inputs {
            put!(out, "        inputs=True,");
        }
        put!(out, "    )");
    }
}
