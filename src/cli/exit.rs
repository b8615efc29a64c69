//! How a command ends.

use std::process::ExitCode;

use crate::diagnostic::Diagnostic;

/// The exit code. Of several results, the greatest is that of the command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done = 0,
    /// The SDK is stale, a change breaks its users, an object is invalid, or no daemon runs.
    Negative = 1,
    Failed = 2,
}

/// The exit code of a command that has printed all its results, or the errors that stopped it and are not yet printed.
pub type CommandResult = Result<Exit, Vec<Diagnostic>>;

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
