//! The Input and Output types that Pulumi expects around each struct, in each of its forms.

use std::fmt::Display;

use super::names::{Form, FormSet, ObjectCategory};
use super::package::GoPackage;
use super::structs::StructFields;
use super::text::Joined;
use crate::lang::text::put;
use crate::model::Text;

/// A type or a resource, for which Go has a family of types.
pub struct GoObject<'a> {
    package: &'a GoPackage<'a>,
    category: ObjectCategory,
    /// Its name in the model.
    name: &'a str,
    /// The forms that it has beside the base.
    forms: FormSet,
    /// The aliases that have `To...Output` methods of their own.
    pub converts_to: &'a [Text],
}

/// How a `To...Output` method makes its result from its receiver.
#[derive(Clone, Copy)]
enum Conversion {
    /// The receiver is the output already.
    Identity,
    /// The receiver is an input of the same form.
    ToOutput,
    /// The receiver has the base form, and the result is a pointer.
    ToPointer,
}

impl<'a> GoObject<'a> {
    pub fn resource(package: &'a GoPackage<'a>, name: &'a str) -> Self {
        let category = ObjectCategory::Resource;
        Self { package, category, name, forms: package.names.forms(category, name), converts_to: &[] }
    }

    pub fn of_type(package: &'a GoPackage<'a>, name: &'a str, converts_to: &'a [Text]) -> Self {
        let category = ObjectCategory::Type;
        Self { package, category, name, forms: package.names.forms(category, name), converts_to }
    }

    /// The name of the struct.
    pub fn base_name(&self) -> &'a str {
        self.package.names.base(self.category, self.name, Form::BASE)
    }

    /// A name such as `XPtrOutput`, for the form `Ptr` and the ending `Output`.
    pub fn form_name(&self, form: Form, ending: &'a str) -> Joined<'a, 3> {
        self.alias_name(self.name, form, ending)
    }

    /// The same as [`Self::form_name`], for another name of the object.
    pub fn alias_name(&self, alias: &'a str, form: Form, ending: &'a str) -> Joined<'a, 3> {
        Joined([self.package.names.base(self.category, alias, form), form.suffix(), ending])
    }

    pub fn forms(&self) -> impl Iterator<Item = Form> + use<> {
        [Form::BASE].into_iter().chain(self.forms.iter())
    }

    pub fn has_pointer_form(&self) -> bool {
        self.forms.has(Form::PTR)
    }

    /// The type that is the usual input of a form.
    fn input_type(&self, form: Form) -> Joined<'a, 3> {
        match (form, self.category) {
            (Form::BASE, ObjectCategory::Resource) => Joined(["*", self.base_name()]).padded(),
            (Form::BASE, ObjectCategory::Type) => self.form_name(form, "Args"),
            (Form::PTR, _) => Joined(["*ptr", self.base_name()]).padded(),
            _ => self.form_name(form, ""),
        }
    }

    /// Prints all types and methods of the object, apart from its structs.
    pub fn print_forms(&self, out: &mut String, fields: &StructFields) {
        for form in self.forms() {
            let output = self.form_name(form, "Output");
            self.input_interface(out, form);
            self.declare_input_type(out, form);
            self.input_methods(out, self.input_type(form), form, Conversion::ToOutput);
            put!(out, "\ntype {output} struct{{ *pulumi.OutputState }}");
            self.input_methods(out, output, form, Conversion::Identity);
            self.item_getter(out, form);
            if form.inner().is_none() {
                fields.getters(out, output, form == Form::PTR);
            }
        }
    }

    /// The names of the output of a form, each of which has its `To...` methods.
    fn output_names(&self, form: Form) -> impl Iterator<Item = Joined<'a, 3>> {
        let names = [self.name].into_iter().chain(self.converts_to.iter().map(Text::as_str));
        names.map(move |name| self.alias_name(name, form, "Output"))
    }

    fn input_interface(&self, out: &mut String, form: Form) {
        let output = self.form_name(form, "Output");
        put!(out, "\ntype {} interface {{", self.form_name(form, "Input"));
        put!(out, "\tpulumi.Input\n");
        for name in self.output_names(form) {
            put!(out, "\tTo{name}() {output}");
            put!(out, "\tTo{name}WithContext(context.Context) {output}");
        }
        put!(out, "}}");
    }

    fn declare_input_type(&self, out: &mut String, form: Form) {
        let name = self.form_name(form, "");
        if let Some(item) = form.inner() {
            let collection = if form.is_map() { "map[string]" } else { "[]" };
            put!(out, "\ntype {name} {collection}{}", self.form_name(item, "Input"));
        } else if form == Form::PTR {
            let base = self.base_name();
            put!(out, "\ntype ptr{base} {base}Args");
            put!(out, "\nfunc {name}(v *{base}Args) {name}Input {{");
            put!(out, "\treturn (*ptr{base})(v)");
            put!(out, "}}");
        }
    }

    /// The methods by which `receiver` is an input of the form. A value is also an input of the pointer form.
    fn input_methods(&self, out: &mut String, receiver: Joined<3>, form: Form, conversion: Conversion) {
        let pointer = if self.category == ObjectCategory::Resource { "*" } else { "" };
        element_type(out, receiver, Joined([form.plain_prefix(), pointer, self.base_name()]));
        self.conversions(out, receiver, form, conversion);
        if form == Form::BASE && self.has_pointer_form() {
            self.conversions(out, receiver, Form::PTR, Conversion::ToPointer);
        }
    }

    fn conversions(&self, out: &mut String, receiver: Joined<3>, form: Form, conversion: Conversion) {
        let output = self.form_name(form, "Output");
        let body = |out: &mut String, context: &str| match conversion {
            Conversion::Identity => put!(out, "\treturn v"),
            Conversion::ToOutput => put!(out, "\treturn {output}{{output({context}, v)}}"),
            Conversion::ToPointer => put!(out, "\treturn {output}{{pointer({context}, v)}}"),
        };
        for name in self.output_names(form) {
            put!(out, "\nfunc (v {receiver}) To{name}() {output} {{");
            body(out, "background");
            put!(out, "}}");
            put!(out, "\nfunc (v {receiver}) To{name}WithContext(ctx context.Context) {output} {{");
            body(out, "ctx");
            put!(out, "}}");
        }
    }

    /// The method that leads from the output of a pointer or a collection to what it holds.
    fn item_getter(&self, out: &mut String, form: Form) {
        let (signature, call) = match form {
            Form::BASE => return,
            Form::PTR => ("Elem()", "elem(o)"),
            _ if form.is_map() => ("MapIndex(k pulumi.StringInput)", "index(o, k)"),
            _ => ("Index(i pulumi.IntInput)", "index(o, i)"),
        };
        let item = self.form_name(form.inner().unwrap_or(Form::BASE), "Output");
        put!(out, "\nfunc (o {}) {signature} {item} {{", self.form_name(form, "Output"));
        put!(out, "\treturn {item}{{{call}}}");
        put!(out, "}}");
    }

    /// Prints the lines of an `init` function that tell Pulumi of each form.
    pub fn register(&self, out: &mut String) {
        for form in self.forms() {
            let (interface, output) = (self.form_name(form, "Input"), self.form_name(form, "Output"));
            let input = match (form, self.category) {
                (Form::BASE, ObjectCategory::Resource) => Joined(["&", self.base_name()]).padded(),
                (Form::PTR, _) => self.input_type(Form::BASE),
                _ => self.input_type(form),
            };
            put!(out, "\tregister((*{interface})(nil), {input}{{}}, {output}{{}})");
        }
    }
}

pub fn element_type(out: &mut String, receiver: impl Display, element: impl Display) {
    put!(out, "\nfunc ({receiver}) ElementType() reflect.Type {{");
    put!(out, "\treturn typeOf((*{element})(nil))");
    put!(out, "}}");
}
