//! Finds the pin that a source had before its version or its options were changed in the configuration.

use std::path::Path;

use super::lockfile::{Pin, PinKey};
use crate::config::Source;
use crate::config::source::{Chart, Remote, Repository, SourceLocation};

/// The words without a number that stand for a version, or for a part of one.
const VERSION_WORDS: [&str; 8] = ["", "alpha", "beta", "latest", "main", "master", "rc", "v"];

/// The one of the `abandoned` pins that is most like `key`. If several are equally so, there is none.
pub fn find_pin<'a>(key: &PinKey, abandoned: &'a [Pin]) -> Option<&'a Pin> {
    let has_same_name = |old: &PinKey| without_version(&old.source) == without_version(&key.source);
    let likenesses: [&dyn Fn(&PinKey) -> bool; 4] = [
        &|old| has_same_name(old) && old.options == key.options,
        &|old| old.source == key.source,
        &has_same_name,
        &|old| series(&old.source) == series(&key.source),
    ];
    let of_same_use = || abandoned.iter().filter(|pin| pin.key.is_of_typed_chart() == key.is_of_typed_chart());
    let alike = likenesses.map(|is_alike| of_same_use().filter(|pin| is_alike(&pin.key)).collect::<Vec<_>>());
    alike.into_iter().find(|pins| !pins.is_empty()).filter(|pins| pins.len() == 1)?.pop()
}

/// What all versions of a source have in common, also where the version is a part of a URL or of a path.
pub fn series(source: &str) -> String {
    let source = without_version(source);
    let host_start = source.find("://").map_or(0, |scheme_end| scheme_end + "://".len());
    let path_start = source[host_start..].find('/').map_or(source.len(), |slash| host_start + slash);
    let (start, path) = source.split_at(path_start);
    let words = path.split(|each: char| !each.is_alphanumeric()).filter(|word| !is_version(word));
    std::iter::once(start).chain(words).collect::<Vec<_>>().join("/")
}

/// `remote` at the version that `pin` names, with its present credentials and options.
pub fn remote_of(remote: &Remote, pin: &Pin) -> Option<Remote> {
    let mut location = remote.location.clone();
    match (&mut location, parse(&pin.key.source)?) {
        (SourceLocation::Url { url, .. }, SourceLocation::Url { url: old, .. }) => *url = old,
        (SourceLocation::Release { version, .. }, SourceLocation::Release { version: old, .. }) => *version = old,
        (SourceLocation::Git(repository), SourceLocation::Git(old)) => {
            (repository.reference, repository.path) = (old.reference, old.path);
        }
        (SourceLocation::Helm(chart), SourceLocation::Helm(old)) => {
            chart.version = old.version;
            if chart.repository.is_none() && chart.reference.to_string() != old.reference.to_string() {
                chart.reference = old.reference;
            }
        }
        _ => {}
    }
    Some(Remote { name: remote.name.clone(), location })
}

fn parse(source: &str) -> Option<SourceLocation> {
    Some(Source::parse(source, Path::new("")).ok()?.remote()?.location.clone())
}

/// The text of a source without its `@REF`, its `@VERSION` or its release.
fn without_version(source: &str) -> String {
    match parse(source) {
        Some(SourceLocation::Release { .. }) => "kubernetes:".into(),
        Some(SourceLocation::Git(repository)) => {
            SourceLocation::Git(Repository { reference: None, ..repository }).to_string()
        }
        Some(SourceLocation::Helm(chart)) => SourceLocation::Helm(Chart { version: None, ..chart }).to_string(),
        _ => source.into(),
    }
}

/// Whether a word is like `1`, `v1beta1`, `rc2`, `main` or a commit. `s3` and `ec2` are names.
fn is_version(word: &str) -> bool {
    let before_digits = word.split(|each: char| each.is_ascii_digit()).next().unwrap_or_default();
    VERSION_WORDS.contains(&before_digits) || word.len() >= 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each text is a source, and may go on with a space and its options.
    fn former(new: &str, abandoned: &[&str]) -> Option<usize> {
        let key = |text: &str| {
            let mut parts = text.split(' ').map(str::to_owned);
            PinKey { source: parts.next().unwrap(), options: parts.next() }
        };
        let pins: Vec<Pin> = abandoned.iter().map(|text| Pin::new(key(text), String::new())).collect();
        find_pin(&key(new), &pins).and_then(|found| pins.iter().position(|pin| pin == found))
    }

    #[test]
    fn another_version_of_a_source_is_its_former_self() {
        for (old, new) in [
            ("kubernetes:1.32", "kubernetes:1.33.1"),
            ("git+https://a/b@stable#crds", "git+https://a/b#crds"),
            ("git+git@a:b@v1#releases/1.0", "git+git@a:b@v2#releases/2.0"),
            ("helm:ours/things@^1 old", "helm:ours/things@2.0.0 new"),
            ("helm:oci://a:5000/things:1.0.0", "helm:oci://a:5000/things:2.0.0"),
            ("helm:https://a/things-1.0.0.tgz", "helm:https://a/things-1.1.0-rc.1.tgz"),
            ("https://a/download/v1.9.0/crds.yaml", "https://a/download/v1.10.0/crds.yaml"),
            ("https://a/b/main/crds.yaml", "https://a/b/f3c9e1d/crds.yaml"),
            ("cluster:staging", "cluster:staging builtin"),
        ] {
            assert_eq!(former(new, &["https://other/a.yaml", old]), Some(1), "{new}");
        }
    }

    #[test]
    fn another_source_is_not() {
        for (old, new) in [
            ("git+https://a/b@v1#crds", "git+https://a/c@v2#crds"),
            ("helm:oci://a/s3-chart@1.0.0", "helm:oci://a/s4-chart@1.0.0"),
            ("https://a/v1/widget.yaml", "https://a/v2/gadget.yaml"),
            ("http://10.0.0.1/a.yaml", "http://10.0.0.2/a.yaml"),
            ("cluster:prod-1", "cluster:prod-2"),
        ] {
            assert_eq!(former(new, &[old]), None, "{new}");
        }
    }

    #[test]
    fn the_closest_pin_wins_and_a_tie_is_not_guessed() {
        assert_eq!(former("git+a@v2#crds/v1", &["git+a@v1#crds/v1beta1", "git+a@v1#crds/v1"]), Some(1));
        assert_eq!(former("helm:a/b@2 mine", &["helm:a/b@1 yours", "helm:a/b@1 mine"]), Some(1));
        assert_eq!(former("kubernetes:1.33", &["kubernetes:1.31", "kubernetes:1.32"]), None);
    }
}
