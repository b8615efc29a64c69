//! Collects the diagnostics of a build, and decides by its options whether they stop it.

use serde::{Deserialize, Serialize};

use super::documents::InputChanged;
use super::inputs::Inputs;
use crate::db::MissingSchema;
use crate::diagnostic::{Code, Diagnostic};
use crate::output::Overtaken;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub force: bool,
    pub keep_going: bool,
    pub deny_warnings: bool,
}

/// Why a step of a build gives no value to the next.
pub enum Stop {
    /// The diagnostics say what is wrong.
    Errors,
    /// An input or the output changed between two looks at it, so the build must start over.
    Interrupted,
}

pub struct Diagnostics {
    /// As they were found: `--deny-warnings` turns warnings into errors only at the end.
    found: Vec<Diagnostic>,
    keep_going: bool,
    deny_warnings: bool,
}

impl Diagnostics {
    pub fn new(options: Options, inputs: &Inputs) -> Self {
        let keep_going = options.keep_going && !inputs.lacks_a_source;
        Self { found: inputs.diagnostics.clone(), keep_going, deny_warnings: options.deny_warnings }
    }

    pub fn keeps_going(&self) -> bool {
        self.keep_going
    }

    pub fn found(&self) -> &[Diagnostic] {
        &self.found
    }

    pub fn extend(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        self.found.extend(diagnostics);
    }

    /// Adds those that are not among the findings yet.
    pub fn extend_distinct(&mut self, mut diagnostics: Vec<Diagnostic>) {
        diagnostics.retain(|diagnostic| !self.found.contains(diagnostic));
        self.extend(diagnostics);
    }

    /// Makes errors stop the build at the next [`Self::check`], even with `--keep-going`.
    pub fn make_errors_fatal(&mut self) {
        self.keep_going = false;
    }

    pub fn push_fatal(&mut self, error: Diagnostic) {
        self.found.push(error);
        self.make_errors_fatal();
    }

    pub fn stop_with(&mut self, error: Diagnostic) -> Stop {
        self.push_fatal(error);
        Stop::Errors
    }

    /// Whether something is an error whatever the options.
    pub fn has_errors(&self) -> bool {
        self.found.iter().any(Diagnostic::is_error)
    }

    /// Whether the build fails, be it only for a denied warning.
    pub fn is_failure(&self) -> bool {
        self.has_errors() || self.deny_warnings && !self.found.iter().all(Diagnostic::is_note)
    }

    pub fn check(&self) -> Result<(), Stop> {
        if self.is_failure() && !self.keep_going { Err(Stop::Errors) } else { Ok(()) }
    }

    /// The value of the last step, if it was reached, and the diagnostics as the user gets them.
    pub fn finish<T>(mut self, result: Result<T, Stop>) -> (Option<T>, Vec<Diagnostic>) {
        if matches!(result, Err(Stop::Interrupted)) {
            let error = Diagnostic::error(Code::Interrupted, "the inputs kept changing while they were read");
            self.found.push(error.help("try again once they are still"));
        }
        if self.deny_warnings {
            self.found = self.found.into_iter().map(Diagnostic::denied).collect();
        }
        (result.ok(), self.found)
    }
}

impl From<InputChanged> for Stop {
    fn from(_: InputChanged) -> Self {
        Self::Interrupted
    }
}

impl From<MissingSchema> for Stop {
    fn from(_: MissingSchema) -> Self {
        Self::Interrupted
    }
}

impl From<Overtaken> for Stop {
    fn from(_: Overtaken) -> Self {
        Self::Interrupted
    }
}
