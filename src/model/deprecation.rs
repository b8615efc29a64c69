//! What counts as deprecated, for `diff` and for the marks that editors show.

use super::{Field, Resource, Text};

/// Whether a description announces a deprecation. The built-in API and most CRDs have no other way to do that.
pub fn says_deprecated(description: Option<&Text>) -> bool {
    const PHRASES: [&str; 6] = [
        "deprecated:",
        "(deprecated)",
        "field is deprecated",
        "field has been deprecated",
        "this api is deprecated",
        "this is deprecated",
    ];
    // Every printer asks this of every field, and the first test rules out nearly all.
    description.filter(|text| text.contains("eprecated") || text.contains("EPRECATED")).is_some_and(|text| {
        // In the middle of a later sentence, a remark in parentheses is about one of the field's values.
        let (first, later) = text.split_once(". ").unwrap_or((text, ""));
        let later = later.trim_end_matches('.');
        let is_last = later.ends_with("eprecated)");
        let later = if is_last { later.into() } else { later.replace("(deprecated)", "").replace("(Deprecated)", "") };
        let text = format!("{first} {later}");
        let lower_case = text.to_lowercase();
        text.split(|character: char| !character.is_alphanumeric())
            .any(|word| matches!(word, "Deprecated" | "DEPRECATED"))
            || PHRASES.iter().any(|phrase| lower_case.contains(phrase))
    })
}

impl Field {
    pub fn is_deprecated(&self) -> bool {
        self.constraints.as_ref().is_some_and(|constraints| constraints.deprecated)
            || self.constant.is_none() && says_deprecated(self.description.as_ref())
    }
}

impl Resource {
    pub fn is_deprecated(&self) -> bool {
        self.identity.deprecation.is_some() || says_deprecated(self.description.as_ref())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_deprecated_value_does_not_deprecate_its_field() {
        let says = |text: &str| super::says_deprecated(Some(&text.into()));
        assert!(
            says("The mode (deprecated). Use `kind`.") && says("The mode. (Deprecated)") && says("A. Deprecated: b.")
        );
        assert!(!says("The mode. One of Keep and Recycle (deprecated). The default is Keep."));
    }
}
