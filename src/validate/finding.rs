//! What validation says of one object.

use crate::model::Text;

#[derive(Debug, Default)]
pub struct Verdict {
    /// In the order of their lines.
    pub findings: Vec<Finding>,
    pub unchecked: Unchecked,
    /// Each rule and pattern that could not be evaluated, with the reason.
    pub unevaluable: Vec<(Text, String)>,
}

/// One reason why the API server would refuse an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub line: u32,
    /// Such as `spec.ports[0].name`. It is empty for the object itself.
    pub path: String,
    /// The name of the check, which is part of the JSON output.
    pub rule: &'static str,
    pub message: String,
    pub help: Option<String>,
}

/// What was not checked, by cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unchecked {
    /// Objects whose kind has no schema.
    pub no_schema: usize,
    /// Unknown and secret values, and the rules that need one.
    pub unknown_value: usize,
    /// Rules and patterns that could not be evaluated.
    pub unevaluable_rule: usize,
    /// Rules that compare an object with its earlier state, or that need the object which a patch is applied to.
    pub old_object: usize,
}

impl Finding {
    pub fn help(&mut self, help: impl Into<Option<String>>) {
        self.help = help.into();
    }
}

impl std::ops::AddAssign for Unchecked {
    fn add_assign(&mut self, other: Self) {
        self.no_schema += other.no_schema;
        self.unknown_value += other.unknown_value;
        self.unevaluable_rule += other.unevaluable_rule;
        self.old_object += other.old_object;
    }
}

impl From<Finding> for Verdict {
    fn from(finding: Finding) -> Self {
        Self { findings: vec![finding], ..Self::default() }
    }
}
