//! The text of a new `k8sgen.toml`.

use toml::{Table, Value};

use super::with_slashes;
use crate::config::source::{Chart, SourceLocation};
use crate::config::{Language, Source};
use crate::diagnostic::{Code, Diagnostic};
use crate::project::chart_options::ChartOptions;
use crate::project::request::{PackageOverrides, parse_package};

/// `languages` count unless the overrides have some.
pub fn config_text(
    name: &str,
    sources: &[String],
    charts: &[String],
    options: &ChartOptions,
    overrides: &PackageOverrides,
    languages: &[Language],
) -> Result<String, Vec<Diagnostic>> {
    let PackageOverrides { out, include, exclude, version, .. } = overrides;
    let languages = if overrides.languages.is_empty() { languages } else { &overrides.languages };
    let languages: Vec<&str> = languages.iter().map(|language| language.name()).collect();
    let package = parse_package(sources, charts, options)?;
    let entries = |texts: &[String], parsed: &[Source]| -> Result<Vec<Value>, Diagnostic> {
        texts.iter().zip(parsed).map(|(text, source)| entry(text, source)).collect()
    };

    let mut text = format!("required-version = \">={}\"\n\n[[package]]\n", env!("CARGO_PKG_VERSION"));
    let mut set = |key: &str, value: Value| text += &format!("{key} = {value}\n");
    set("name", name.into());
    if !sources.is_empty() || charts.is_empty() {
        set("sources", entries(sources, &package.sources)?.into());
    }
    if !charts.is_empty() {
        set("charts", entries(charts, &package.charts)?.into());
    }
    set("languages", languages.into());
    set("out", out.as_deref().map_or_else(|| "sdk".into(), with_slashes).into());
    if let Some(version) = version {
        set("version", version.to_string().into());
    }
    if !include.is_empty() {
        set("include", include.clone().into());
    }
    if !exclude.is_empty() {
        set("exclude", exclude.clone().into());
    }
    Ok(text)
}

/// A source's text, or a table for a chart that has options.
fn entry(text: &str, source: &Source) -> Result<Value, Diagnostic> {
    let Some(SourceLocation::Helm(chart)) = source.remote().map(|remote| &remote.location) else {
        return Ok(text.into());
    };
    let files: Vec<String> = chart.values_files.iter().map(|file| with_slashes(file)).collect();
    let values = values(chart)?;
    let options: [(&str, Option<Value>); 5] = [
        ("repository", chart.repository.as_ref().map(|url| url.secret().into())),
        ("values-files", (!files.is_empty()).then(|| files.into())),
        ("values", (!values.is_empty()).then(|| values.into())),
        ("kube-version", chart.kube_version.clone().map(Value::from)),
        ("plain-http", chart.plain_http.then(|| true.into())),
    ];
    let mut table: Table = options.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect();
    if table.is_empty() {
        return Ok(text.into());
    }
    table.insert("source".into(), text.into());
    Ok(table.into())
}

/// The values of `--set` and `--set-string`, with the types that helm gives them.
fn values(chart: &Chart) -> Result<Table, Diagnostic> {
    let mut values = Table::new();
    let arguments = chart.set.iter().map(|set| (set, true)).chain(chart.set_string.iter().map(|set| (set, false)));
    for (argument, is_typed) in arguments {
        let refusal = || {
            Diagnostic::error(
                Code::Usage,
                "`init` can write only values of the form `a.b=VALUE`, without lists or null",
            )
            .help("put the others in a file, and name it with `--values`")
        };
        for assignment in argument.split(',') {
            let (path, text) = assignment.split_once('=').ok_or_else(refusal)?;
            if assignment.contains(['\\', '[', '{']) || is_typed && text.eq_ignore_ascii_case("null") {
                return Err(refusal());
            }
            let mut keys = path.split('.');
            let last = keys.next_back().unwrap_or_default();
            let table =
                keys.try_fold(&mut values, |table, key| table.entry(key).or_insert(Table::new().into()).as_table_mut());
            table.ok_or_else(refusal)?.insert(last.into(), if is_typed { typed(text) } else { text.into() });
        }
    }
    Ok(values)
}

/// For helm, a number with a leading zero is text.
fn typed(text: &str) -> Value {
    let integer = text.parse().ok().filter(|_| text == "0" || !text.starts_with('0')).map(Value::Integer);
    text.to_ascii_lowercase().parse().ok().map(Value::Boolean).or(integer).unwrap_or_else(|| text.into())
}
