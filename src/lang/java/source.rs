//! One file of Java, and the names by which it knows other classes.

use std::collections::BTreeMap;

use super::settings::JavaSdk;
use super::text::javadoc;
use crate::lang::classes::{Member, ValueType};
use crate::lang::file::{File, NOTICE};
use crate::lang::part::Side;
use crate::lang::text::put;

pub struct Source<'a> {
    sdk: &'a JavaSdk<'a>,
    package: String,
    pub class: String,
    /// The name of the nested builder, which may not be that of its class.
    pub builder: &'static str,
    /// The qualified name of each imported class, by its simple name.
    imports: BTreeMap<String, String>,
}

impl<'a> Source<'a> {
    pub fn new(sdk: &'a JavaSdk, qualified: &str) -> Self {
        let (package, class) = qualified.rsplit_once('.').unwrap_or_default();
        let builder = if class == "Builder" { "Builder_" } else { "Builder" };
        Self { sdk, package: package.into(), class: class.into(), builder, imports: BTreeMap::new() }
    }

    /// The simple name of a class, unless something else has it here. Even `String` is imported, since a kind of that
    /// name would hide it from the rest of its package.
    pub fn import(&mut self, qualified: &str) -> String {
        let simple = qualified.rsplit('.').next().unwrap_or_default();
        let is_free = simple != self.class
            && simple != self.builder
            && self.imports.entry(simple.into()).or_insert_with(|| qualified.into()) == qualified;
        if is_free { simple } else { qualified }.into()
    }

    /// The class of a type, without its arguments.
    pub fn erased(&mut self, ty: &ValueType, side: Side) -> String {
        match ty {
            ValueType::Any => self.import("java.lang.Object"),
            ValueType::Asset => self.import("com.pulumi.asset.AssetOrArchive"),
            ValueType::Bool => self.import("java.lang.Boolean"),
            ValueType::Int => self.import("java.lang.Integer"),
            ValueType::Long => self.import("java.lang.Long"),
            ValueType::Number => self.import("java.lang.Double"),
            ValueType::String => self.import("java.lang.String"),
            ValueType::Enum(class) => self.import(&self.sdk.enumeration(class)),
            ValueType::Object(class) if side == Side::Input => self.import(&self.sdk.input(class)),
            ValueType::Object(class) => self.import(&self.sdk.output(class)),
            ValueType::List(_) => self.import("java.util.List"),
            ValueType::Map(_) => self.import("java.util.Map"),
            ValueType::Either(_) => self.import("com.pulumi.core.Either"),
        }
    }

    pub fn ty(&mut self, ty: &ValueType, side: Side) -> String {
        let class = self.erased(ty, side);
        let arguments: Vec<String> = type_arguments(ty).into_iter().map(|ty| self.ty(ty, side)).collect();
        if arguments.is_empty() { class } else { format!("{class}<{}>", arguments.join(", ")) }
    }

    /// The comment and the annotation that stand before a public method of a member.
    pub fn document(&mut self, out: &mut String, indent: &str, member: &Member) {
        put!(out);
        javadoc(out, indent, &member.docs);
        if member.deprecated {
            put!(out, "{indent}@{}", self.import("java.lang.Deprecated"));
        }
    }

    pub fn finish(self, body: &str) -> File {
        let mut out = format!("// {NOTICE}\n\npackage {};\n\n", self.package);
        let mut imports: Vec<String> = self.imports.into_values().collect();
        imports.sort_unstable();
        for import in imports {
            put!(out, "import {import};");
        }
        put!(out);
        File::new(format!("src/main/java/{}/{}.java", self.package.replace('.', "/"), self.class), out + body)
    }
}

pub fn type_arguments(ty: &ValueType) -> Vec<&ValueType> {
    match ty {
        ValueType::List(item) => vec![item],
        ValueType::Map(value) => vec![&ValueType::String, value],
        ValueType::Either(pair) => pair.iter().collect(),
        _ => Vec::new(),
    }
}
