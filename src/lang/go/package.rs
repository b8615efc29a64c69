//! One Go package: how it spells types, and what its files import.

use std::collections::{BTreeMap, BTreeSet};

use super::names::{self, Form, ObjectCategory, TypeNames};
use super::settings::GoSdk;
use super::text::{Joined, quoted, with_notice};
use crate::lang::file::{File, NOTICE};
use crate::lang::template::Template;
use crate::lang::text::put;
use crate::model::{Field, Module, ModuleId, Package, Type, TypeRef};

pub const PULUMI: &str = "github.com/pulumi/pulumi/sdk/v3/go/pulumi";

const RUNTIME: Template = Template::new(include_str!("files/init.go.in"));
const UNTYPED_RUNTIME: Template = Template::new(include_str!("files/untyped.go.in"));

/// The Go package of one module.
pub struct GoPackage<'a> {
    pub sdk: &'a GoSdk<'a>,
    pub module: &'a ModuleId,
    pub name: &'a str,
    pub names: &'a TypeNames,
}

/// The three types that Pulumi has for each value, such as `string`, `StringInput` and `StringOutput`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flavor {
    Plain,
    Input,
    Output,
}

impl Flavor {
    /// What stands before and after a name, to make the type of this flavor and form.
    fn affixes(self, form: Form) -> (&'static str, [&'static str; 2]) {
        match self {
            Self::Plain => (form.plain_prefix(), ["", ""]),
            Self::Input => ("", [form.suffix(), "Input"]),
            Self::Output => ("", [form.suffix(), "Output"]),
        }
    }
}

pub type GoType<'a> = Joined<'a, 9>;

/// The package that declares the Go type of an object.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum DeclaredIn {
    ThisPackage,
    /// Another package of the same SDK.
    Sibling,
    Upstream,
}

impl<'a> GoPackage<'a> {
    pub fn name_of(module: &Module) -> String {
        // The upstream SDK's `helm/v3` is older than the rule that a package is named after its version.
        let is_helm = module.has_helm_release() && module.resources.len() == 1;
        if is_helm { "helm".into() } else { names::package_name(&module.id) }
    }

    /// The helpers of the package. Each package has its own copy, since an SDK whose path is unknown cannot import itself.
    pub fn runtime(&self) -> File {
        with_notice("init.go", &RUNTIME.fill(&[("package", self.name), ("root", &self.sdk.provider_root())]))
    }

    /// The helpers for objects that Pulumi cannot send or read by their tags.
    pub fn untyped_runtime(&self) -> File {
        with_notice("init.untyped.go", &UNTYPED_RUNTIME.fill(&[("package", self.name)]))
    }

    /// The start of a file that imports nothing.
    pub fn package_clause(&self) -> String {
        format!("// {NOTICE}\n\npackage {}\n", self.name)
    }

    /// The start of a file that uses these standard packages, Pulumi, and the types of these fields.
    pub fn header(&self, standard: &[&str], fields: impl IntoIterator<Item = &'a Field>) -> String {
        let mut out = self.package_clause();
        put!(out, "\nimport (");
        for path in standard {
            put!(out, "\t{}", quoted(path));
        }
        put!(out);
        for (path, name) in self.imports(fields) {
            put!(out, "\t{name}{}", quoted(&path));
        }
        put!(out, ")");
        out
    }

    /// What stands before each import path: nothing, or a name and a space.
    fn imports(&self, fields: impl IntoIterator<Item = &'a Field>) -> BTreeMap<String, String> {
        let mut modules = BTreeSet::new();
        for field in fields {
            if let (form, Type::Object(reference)) = Form::split(&field.ty)
                && let Some(package @ (DeclaredIn::Sibling | DeclaredIn::Upstream)) = self.declared_in(reference, form)
            {
                modules.insert((&reference.module, package));
            }
        }
        let mut imports = BTreeMap::from([(PULUMI.to_owned(), String::new())]);
        for (id, package) in modules {
            let own_root = self.sdk.root_path().filter(|_| package == DeclaredIn::Sibling);
            let root = own_root.unwrap_or_else(|| self.sdk.provider_root());
            imports.insert(format!("{root}/{}", names::folder(id)), format!("{} ", self.import_name(id, package)));
        }
        imports
    }

    /// Gives `None` if the object has no name in this form that this package can be sure of. It is then untyped.
    fn declared_in(&self, reference: &TypeRef, form: Form) -> Option<DeclaredIn> {
        if self.sdk.package.is_upstream(reference) {
            (form == Form::BASE).then_some(DeclaredIn::Upstream)
        } else if reference.module == *self.module {
            Some(DeclaredIn::ThisPackage)
        } else if self.sdk.module_path.is_none() {
            let upstream_has_it = reference.module.is_meta() && Package::UPSTREAM_TYPES.contains(&&*reference.name);
            (form == Form::BASE && upstream_has_it).then_some(DeclaredIn::Upstream)
        } else {
            let is_certain = matches!(form, Form::BASE | Form::ARRAY) && names::is_never_renamed(&reference.name);
            is_certain.then_some(DeclaredIn::Sibling)
        }
    }

    /// The name under which a module is imported, such as `corev1`.
    fn import_name(&self, id: &'a ModuleId, package: DeclaredIn) -> Joined<'a, 3> {
        let is_usual_version = matches!(id.version.as_bytes(), [b'v', b'0'..=b'9', ..]);
        let would_hide_upstream = package == DeclaredIn::Sibling && id.is_meta() && !self.sdk.package.builtin;
        Joined([&id.label, if is_usual_version && !would_hide_upstream { "" } else { "_" }, &id.version])
    }

    pub fn go_type(&'a self, ty: &'a Type, flavor: Flavor, optional: bool) -> GoType<'a> {
        let (collections, item) = Form::split(ty);
        let form = if optional && collections == Form::BASE { Form::PTR } else { collections };
        if let Type::Object(reference) = item
            && let Some(package) = self.declared_in(reference, collections)
        {
            return self.object_type(reference, package, flavor, form);
        }
        let (scalar, form) = match Scalar::of(item) {
            Some(Scalar::ASSET) => (Scalar::ASSET, collections),
            Some(scalar) => (scalar, form),
            None if collections == Form::BASE && flavor == Flavor::Output => (Scalar::ANY_OUTPUT, collections),
            None => (Scalar::ANY, collections),
        };
        let (prefix, [suffix, ending]) = flavor.affixes(form);
        match flavor {
            Flavor::Plain => Joined([prefix, scalar.plain]).padded(),
            Flavor::Input | Flavor::Output => Joined(["pulumi.", scalar.in_pulumi, suffix, ending]).padded(),
        }
    }

    fn object_type(&'a self, reference: &'a TypeRef, package: DeclaredIn, flavor: Flavor, form: Form) -> GoType<'a> {
        let (prefix, [suffix, ending]) = flavor.affixes(form);
        if package == DeclaredIn::ThisPackage {
            let named_form = if flavor == Flavor::Plain { Form::BASE } else { form };
            let base = self.names.base(ObjectCategory::Type, &reference.name, named_form);
            return Joined([prefix, base, suffix, ending]).padded();
        }
        let Joined([group, joint, version]) = self.import_name(&reference.module, package);
        let tail = if reference.is_resource { "Type" } else { "" };
        Joined([prefix, group, joint, version, ".", &reference.name, tail, suffix, ending])
    }
}

/// A type that Go has built in.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Scalar {
    plain: &'static str,
    /// The start of the names of its input and output types.
    in_pulumi: &'static str,
}

impl Scalar {
    const ANY: Self = Self { plain: "any", in_pulumi: "" };
    const ASSET: Self = Self { plain: "pulumi.AssetOrArchive", in_pulumi: "AssetOrArchive" };
    const ANY_OUTPUT: Self = Self { plain: "any", in_pulumi: "Any" };

    /// Go has no unions, so a union is a scalar only if all of its members are the same one.
    fn of(ty: &Type) -> Option<Self> {
        match ty {
            Type::Asset => Some(Self::ASSET),
            Type::Bool => Some(Self { plain: "bool", in_pulumi: "Bool" }),
            Type::Number => Some(Self { plain: "float64", in_pulumi: "Float64" }),
            Type::Int => Some(Self { plain: "int", in_pulumi: "Int" }),
            Type::Literals(values) if values.holds_integers() => Self::of(&Type::Int),
            Type::String | Type::Literals(_) | Type::Enum(_) => Some(Self { plain: "string", in_pulumi: "String" }),
            Type::Union(members) => {
                Self::of(&members[0]).filter(|&first| members.iter().all(|member| Self::of(member) == Some(first)))
            }
            Type::Any | Type::List(_) | Type::Map(_) | Type::Object(_) => None,
        }
    }
}
