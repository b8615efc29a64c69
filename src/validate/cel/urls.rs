//! URLs.

use std::collections::{BTreeMap, HashMap};

use cel::common::types::{CelBool, CelMap, CelMapKey, CelString};
use cel::common::value::Val;
use cel::{DeclarationError, Env, ExecutionError, add_member_overload, add_overload};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::strings::list_of;
use crate::validate::uri::Uri;

/// What Go escapes in a path.
const UNSAFE_IN_PATH: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'^').add(b'`').add(b'{').add(b'|').add(b'}');

super::opaque_value!(Uri, "kubernetes.URL");

pub fn declare(env: &mut Env) -> Result<(), DeclarationError> {
    add_overload!(env, fn url: (CelString) -> Result<Uri>)?;
    add_overload!(env, fn is_url: (CelString) -> CelBool, name = "isURL")?;
    add_member_overload!(env, fn get_scheme: (Uri) -> CelString)?;
    add_member_overload!(env, fn get_host: (Uri) -> CelString)?;
    add_member_overload!(env, fn get_hostname: (Uri) -> CelString)?;
    add_member_overload!(env, fn get_port: (Uri) -> CelString)?;
    add_member_overload!(env, fn get_escaped_path: (Uri) -> CelString)?;
    add_member_overload!(env, fn get_query: (Uri) -> CelMap)
}

/// The server checks the text as a request, and then reads it as a link.
fn url(text: &CelString) -> Result<Uri, ExecutionError> {
    let text = text.inner();
    let url = Uri::parse(text).and_then(|_| Uri::parse_link(text));
    url.ok_or_else(|| ExecutionError::function_error("url", format!("{text:?} is no URL")))
}

fn is_url(text: &CelString) -> CelBool {
    Uri::parse(text.inner()).is_some().into()
}

fn get_scheme(url: &Uri) -> CelString<'static> {
    url.scheme.clone().into()
}

fn get_host(url: &Uri) -> CelString<'static> {
    url.host.clone().into()
}

fn get_hostname(url: &Uri) -> CelString<'static> {
    url.hostname_and_port().0.to_owned().into()
}

fn get_port(url: &Uri) -> CelString<'static> {
    url.hostname_and_port().1.to_owned().into()
}

fn get_escaped_path(url: &Uri) -> CelString<'static> {
    utf8_percent_encode(&url.path, UNSAFE_IN_PATH).to_string().into()
}

fn get_query(url: &Uri) -> CelMap<'static> {
    let mut values: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (key, value) in url::form_urlencoded::parse(url.query.as_bytes()) {
        values.entry(key.into()).or_default().push(value.into());
    }
    let entries =
        values.into_iter().map(|(key, values)| (CelMapKey::from(key), Box::new(list_of(values)) as Box<dyn Val>));
    entries.collect::<HashMap<_, _>>().into()
}
