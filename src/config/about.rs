//! What a registry shows of a package, and its version as a tag spells it.

use super::name_rule::invalid;
use crate::diagnostic::Diagnostic;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct About {
    pub description: Option<String>,
    /// An SPDX expression, which is what PyPI, npm and NuGet take.
    pub license: Option<String>,
    pub repository: Option<String>,
    pub homepage: Option<String>,
}

impl About {
    pub(super) fn problems(&self) -> Vec<(&str, Diagnostic)> {
        let mut problems = Vec::new();
        if let Some(description) = &self.description
            && (description.trim().is_empty() || description.contains(is_line_end))
        {
            let (_, error) = invalid(&description.escape_debug().to_string(), "description", "write one line of text");
            problems.push(("description", error));
        }
        if let Some(license) = self.license.as_ref().filter(|license| !is_license(license)) {
            let help =
                "write an SPDX expression, such as `Apache-2.0`, `MIT OR Apache-2.0` or `LicenseRef-Proprietary`";
            problems.push(invalid(license, "license", help));
        }
        for url in [&self.repository, &self.homepage].into_iter().flatten().filter(|url| !is_url(url)) {
            problems.push(invalid(url, "URL", "write it like `https://example.com/team/operator`"));
        }
        problems
    }
}

/// The version in `2.2.0`, or in a tag such as `v2.2.0`, `refs/tags/v2.2.0` or `operator-v2.2.0`.
pub fn version_in_tag(tag: &str) -> Option<semver::Version> {
    let name = tag.rsplit('/').next()?;
    let mut starts = [0].into_iter().chain(name.match_indices(['-', '_', '@']).map(|(position, _)| position + 1));
    starts.find_map(|start| name[start..].strip_prefix(['v', 'V']).unwrap_or(&name[start..]).parse().ok())
}

fn is_line_end(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}')
}

/// The parser also takes operators in lower case, which the registries do not.
fn is_license(text: &str) -> bool {
    let has_stray_word = text.split(' ').any(|word| matches!(word, "and" | "or" | "with"));
    spdx::Expression::parse(text).is_ok() && !has_stray_word && !text.contains(is_line_end)
}

fn is_url(text: &str) -> bool {
    let is_stray = |character: char| character.is_whitespace() || character.is_control() || "<>\"".contains(character);
    let is_scheme = |scheme: &str| matches!(scheme.trim_start_matches("git+"), "https" | "http" | "ssh" | "git");
    text.split_once("://").is_some_and(|(scheme, rest)| is_scheme(scheme) && !rest.is_empty())
        && !text.contains(is_stray)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_tag_gives_its_version() {
        let version = |tag| super::version_in_tag(tag).map(|version| version.to_string());
        for tag in ["2.2.0-rc.1", "v2.2.0-rc.1", "refs/tags/sdk/v2.2.0-rc.1", "my-operator-v2.2.0-rc.1"] {
            assert_eq!(version(tag).as_deref(), Some("2.2.0-rc.1"), "{tag}");
        }
        assert_eq!(["V2.2.0", "operator_v2.2.0"].map(version), [version("2.2.0"), version("2.2.0")]);
        assert_eq!(["main", "v2.2", "v2.2.0~1", ""].map(version), [None, None, None, None]);
    }
}
