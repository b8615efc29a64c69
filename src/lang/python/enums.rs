//! Enums: the classes of those that have a name, and the values of those that are literals.

use std::fmt::Write;

use super::imports::{Helper, Imports};
use super::names::snake;
use super::text::{header, quoted};
use crate::lang::file::File;
use crate::lang::large_enums;
use crate::lang::text::put;
use crate::model::{EnumType, Literal, Module, ModuleId};

/// The file of a module that names its large enums.
pub const LARGE_ENUMS_STEM: &str = "_values";

pub fn print_class(out: &mut String, imports: &Imports, module: &ModuleId, EnumType { name, values }: &EnumType) {
    put!(out, "\n\n@{}(\"kubernetes:{module}:{name}\")", imports.helper(Helper::TypeToken));
    put!(out, "class {name}(str, {}):", imports.helper(Helper::Enum));
    for value in values {
        put!(out, "    {} = {}", snake(value).to_ascii_uppercase(), quoted(value));
    }
}

/// What stands between the brackets of `Literal`.
pub fn print_values(out: &mut String, values: &[Literal]) {
    for (position, value) in values.iter().enumerate() {
        let separator = if position == 0 { "" } else { ", " };
        let _ = match value {
            Literal::String(text) => write!(out, "{separator}{}", quoted(text)),
            Literal::Int(number) => write!(out, "{separator}{number}"),
        };
    }
}

pub fn large_enums_file(module: &Module) -> Option<File> {
    let enums = large_enums::of_module(module);
    if enums.is_empty() {
        return None;
    }
    let mut out = header(&format!("The enums of {} that are too long to repeat.", module.id));
    put!(out, "\nfrom typing import Literal");
    for (name, values) in enums {
        out.extend(["\n", &name, " = Literal["]);
        print_values(&mut out, values);
        put!(out, "]");
    }
    Some(File::new(format!("{LARGE_ENUMS_STEM}.py"), out))
}
