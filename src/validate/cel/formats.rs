//! Named formats, as in `!format.dns1123Label().validate(self).hasValue()`.

use cel::common::types::{CelOptional, CelString};
use cel::common::value::{CowVal, Val};
use cel::{DeclarationError, Env, add_member_overload, add_overload};

use super::strings::list_of;
use crate::validate::formats::Format;
use crate::validate::names::NameForm;

const FORMATS: [(&str, NamedFormat); 13] = [
    ("dns1123Label", NamedFormat::Name(NameForm::DnsLabel)),
    ("dns1123Subdomain", NamedFormat::Name(NameForm::DnsSubdomain)),
    ("dns1035Label", NamedFormat::Name(NameForm::StrictDnsLabel)),
    ("qualifiedName", NamedFormat::Name(NameForm::Qualified)),
    ("labelValue", NamedFormat::Name(NameForm::LabelValue)),
    ("dns1123LabelPrefix", NamedFormat::Prefix(NameForm::DnsLabel)),
    ("dns1123SubdomainPrefix", NamedFormat::Prefix(NameForm::DnsSubdomain)),
    ("dns1035LabelPrefix", NamedFormat::Prefix(NameForm::StrictDnsLabel)),
    ("uri", NamedFormat::OfSchemas("uri")),
    ("uuid", NamedFormat::OfSchemas("uuid")),
    ("byte", NamedFormat::OfSchemas("byte")),
    ("date", NamedFormat::OfSchemas("date")),
    ("datetime", NamedFormat::OfSchemas("datetime")),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum NamedFormat {
    Name(NameForm),
    Prefix(NameForm),
    OfSchemas(&'static str),
}

super::opaque_value!(NamedFormat, "kubernetes.NamedFormat");

pub fn declare(env: &mut Env) -> Result<(), DeclarationError> {
    for (name, format) in FORMATS {
        let name = format!("format.{name}");
        env.add_overload_with(&name, &name, vec![], move |_| Ok(CowVal::owned(format)))?;
    }
    add_overload!(env, fn named: (CelString) -> CelOptional, name = "format.named")?;
    add_member_overload!(env, fn validate: (NamedFormat, CelString) -> CelOptional)
}

fn named(name: &CelString) -> CelOptional<'static> {
    let found = FORMATS.iter().find(|(known, _)| *known == name.inner());
    found.map(|&(_, format)| Box::new(format) as Box<dyn Val>).into()
}

/// The list of what is wrong with a text, if anything is.
fn validate(format: &NamedFormat, text: &CelString) -> CelOptional<'static> {
    let text = text.inner();
    let demand = match *format {
        NamedFormat::Name(form) => (!form.accepts(text)).then(|| form.demand()),
        NamedFormat::Prefix(form) => (!form.accepts_prefix(text)).then(|| form.demand()),
        NamedFormat::OfSchemas(name) => Format::named(name).filter(|own| !(own.accepts)(text)).map(|own| own.demand),
    };
    demand.map(|demand| Box::new(list_of([format!("must be {demand}")])) as Box<dyn Val>).into()
}
