//! The JSON lines that commands print with `--json`.
//!
//! Scripts rely on these names. A field may be added, but none may be renamed, and a null may not become absent.

use serde::Serialize;

use crate::diagnostic::Diagnostic;

/// One line of output. An `Option` is printed as null unless its attribute says to skip it.
#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event<'a> {
    // `build`, `watch` and whatever else builds
    Built {
        package: &'a str,
        written: usize,
        removed: usize,
        unchanged: usize,
        elapsed_ms: f64,
        queries: QueryCounts,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        changes: &'a [String],
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        diagnostics: &'a [Diagnostic],
    },
    Failed {
        package: Option<&'a str>,
        diagnostics: &'a [Diagnostic],
    },
    Warning {
        diagnostics: &'a [Diagnostic],
    },

    // `init`, `wire`, `clean`, `check`, `explain` and `crd2pulumi version`
    Initialized {
        package: &'a str,
        sources: &'a [String],
        builds: Option<bool>,
        passed_over: &'a [PassedOver],
        alternatives: &'a [String],
        wiring: &'a [String],
        diagnostics: &'a [Diagnostic],
    },
    Wired {
        programs: &'a [String],
        files: Vec<WiredFile<'a>>,
        commands: &'a [String],
        dry_run: bool,
        diagnostics: &'a [Diagnostic],
    },
    Cleaned {
        out: &'a str,
        removed: usize,
    },
    Pruned {
        removed: usize,
        kept: usize,
        bytes: u64,
    },
    Checked {
        package: &'a str,
        fresh: bool,
        unchanged: usize,
        files: Vec<CheckedFile<'a>>,
        diagnostics: &'a [Diagnostic],
    },
    Explained {
        path: &'a str,
        package: &'a str,
        sources: Vec<ExplainedSource<'a>>,
        last_write: Option<LastWrite<'a>>,
        intact: bool,
    },
    Version {
        version: &'a str,
    },

    // `diff`, `update` and `vendor`
    Compared {
        package: Option<&'a str>,
        breaking: usize,
        warnings: usize,
        compatible: usize,
        descriptions: usize,
        /// With `--used-by`, the changes that touch no object. The counts above are then of the others.
        #[serde(skip_serializing_if = "Option::is_none")]
        unused: Option<ChangeCounts>,
        /// With `--base`, if the version of the revision is known.
        #[serde(skip_serializing_if = "Option::is_none")]
        release: Option<NextRelease>,
    },
    Change {
        package: Option<&'a str>,
        severity: String,
        rule: String,
        message: &'a str,
        places: Vec<ChangedPath<'a>>,
        more_places: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        used_by: Option<Vec<UsingObject<'a>>>,
    },
    Pinned {
        source: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        former_source: Option<&'a str>,
        name: Option<&'a str>,
        moved: bool,
        from: Option<PinnedContent<'a>>,
        to: PinnedContent<'a>,
        dry_run: bool,
    },
    Vendored {
        out: &'a str,
        sources: usize,
        written: usize,
        removed: usize,
        unchanged: usize,
    },

    // `validate`, and `--used-by`
    Invalid {
        file: &'a str,
        line: u32,
        kind: &'a str,
        name: Option<&'a str>,
        path: &'a str,
        rule: &'a str,
        message: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        help: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        urn: Option<&'a str>,
    },
    Validated {
        objects: usize,
        invalid: usize,
        findings: usize,
        unchecked: UncheckedCounts,
        diagnostics: &'a [Diagnostic],
    },

    // `daemon`
    Started {
        pid: u32,
        /// Only an entry of the log has the version.
        #[serde(skip_serializing_if = "Option::is_none")]
        version: Option<&'a str>,
    },
    Running {
        pid: u32,
    },
    Stopped {
        pid: Option<u32>,
    },
    Status {
        state: DaemonState,
        pid: Option<u32>,
        /// These fields are absent if no daemon runs.
        #[serde(flatten)]
        details: Option<DaemonDetails<'a>>,
    },
    Installed {
        file: &'a str,
        command: &'a str,
    },
    Uninstalled {
        file: Option<&'a str>,
    },
    /// A line of the log that is no entry, such as the message of a crash.
    Text {
        text: &'a str,
    },
}

/// An event as it is printed. One that comes from the daemon's log says when it happened.
#[derive(Serialize)]
pub struct TimedEvent<'a> {
    #[serde(flatten)]
    pub event: &'a Event<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<&'a str>,
}

/// How many files a build parsed, how many definitions it lowered, and how many files it rendered.
#[derive(Serialize)]
pub struct QueryCounts {
    pub parse: usize,
    pub lower: usize,
    pub render: usize,
}

/// What `validate` did not check, by cause.
#[derive(Serialize)]
pub struct UncheckedCounts {
    pub no_schema: usize,
    pub unknown_value: usize,
    pub unevaluable_rule: usize,
    pub old_object: usize,
}

/// Why `init` made no source of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Copy,
    DifferentCopy,
    Fixture,
    NotInKustomization,
    Template,
    Unreadable,
}

/// A file or a folder with schemas that `init` made no source of.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct PassedOver {
    pub reason: Reason,
    pub path: String,
}

/// The step that a package's changes call for, from the version `base` to at least the version `least`.
#[derive(Serialize)]
pub struct NextRelease {
    pub bump: String,
    pub base: String,
    pub least: String,
}

#[derive(Serialize)]
pub struct WiredFile<'a> {
    pub path: &'a str,
    pub new: bool,
    pub diff: Option<&'a str>,
}

#[derive(Serialize)]
pub struct CheckedFile<'a> {
    pub path: String,
    pub reason: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<&'a str>,
}

#[derive(Serialize)]
pub struct ExplainedSource<'a> {
    pub file: &'a str,
    pub definitions: Vec<ExplainedDefinition<'a>>,
}

#[derive(Serialize)]
pub struct ExplainedDefinition<'a> {
    pub name: &'a str,
    pub line: u32,
}

#[derive(Serialize)]
pub struct LastWrite<'a> {
    pub time: String,
    pub changed_inputs: &'a [String],
    pub why: String,
}

/// A kind that a change reaches, and the path at which it does.
#[derive(Serialize)]
pub struct ChangedPath<'a> {
    pub group: &'a str,
    pub version: &'a str,
    pub kind: &'a str,
    pub path: &'a str,
}

#[derive(Serialize)]
pub struct ChangeCounts {
    pub breaking: usize,
    pub warnings: usize,
    pub compatible: usize,
    pub descriptions: usize,
}

/// An object that a change touches, and the path at which it does.
#[derive(Serialize)]
pub struct UsingObject<'a> {
    pub file: &'a str,
    pub line: u32,
    pub kind: &'a str,
    pub name: Option<&'a str>,
    pub path: &'a str,
    pub certain: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub urn: Option<&'a str>,
}

#[derive(Serialize)]
pub struct PinnedContent<'a> {
    pub commit: Option<&'a str>,
    pub version: Option<&'a str>,
    pub digest: &'a str,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DaemonState {
    Fresh,
    Building,
    Failing,
    Stopped,
}

#[derive(Serialize)]
pub struct DaemonDetails<'a> {
    pub version: &'a str,
    pub project: String,
    pub arguments: Vec<String>,
    pub polling: bool,
    pub uptime_ms: u64,
    pub memory_bytes: Option<u64>,
    pub last_build: Option<LastBuild<'a>>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
pub struct LastBuild<'a> {
    pub time: String,
    pub package: &'a str,
    pub failed: bool,
    pub written: usize,
    pub removed: usize,
    pub elapsed_ms: f64,
}
