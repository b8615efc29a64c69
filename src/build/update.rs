//! The last step before a build is applied: all that must change in the output folder, and what stands in the way.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::diagnostics::{Diagnostics, Stop};
use super::state::Sdk;
use crate::config::PackageConfig;
use crate::diagnostic::{Code, Diagnostic};
use crate::lang;
use crate::output::{Change, Changes, Layout, Output, Survey, Wanted};
use crate::plan::{ModulePlan, Plan};

pub struct SdkUpdate {
    /// What the output folder will hold.
    pub sdk: Sdk,
    pub changes: Changes,
    /// The reasons to refuse the changes, unless the build is forced.
    pub objections: Vec<Diagnostic>,
    pub removes_kinds: bool,
    /// The modules, for `explain`, unless the build needed no plan.
    pub modules: Option<Vec<Arc<ModulePlan>>>,
}

impl SdkUpdate {
    /// `earlier` is the SDK that the update replaces, if it is another.
    pub fn new(
        mut sdk: Sdk,
        earlier: Option<&Sdk>,
        writes: Vec<Change>,
        config: &PackageConfig,
        survey: &Survey,
        output: &Output,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Stop> {
        // These depend on files of the user's, so the SDK does not remember them.
        diagnostics.extend(lang::review(&sdk.name, &config.settings, &|path| survey.read(path)));
        diagnostics.check()?;
        let changes = if writes.is_empty() && sdk.is_listed_in(survey) {
            Changes::none(sdk.file_count())
        } else {
            let (layouts, keeps_left_overs) = (&Layout::of(&config.settings), diagnostics.is_failure());
            let earlier = earlier.filter(|sdk| sdk.is_listed_in(survey) && layouts.is_empty() && !keeps_left_overs);
            let changes = match earlier.and_then(|earlier| sdk.amendments_to(earlier)) {
                Some(files) => output.amend(survey, files, sdk.file_count(), writes),
                None => {
                    let files = &sdk.files().collect::<Vec<_>>();
                    output.changes(survey, Wanted { files, labels: &sdk.labels, layouts, keeps_left_overs }, writes)
                }
            };
            let changes = changes.map_err(|error| diagnostics.stop_with(error))?;
            sdk.manifest = changes.manifest_digest();
            changes
        };
        let mut objections = renamed_modules(&survey.manifest.labels, &sdk.labels, config);
        objections.extend(changes.objections());
        Ok(Self { sdk, changes, objections, removes_kinds: false, modules: None })
    }

    /// Adds what only a build with a plan knows.
    pub fn after_planning(mut self, plan: Plan, earlier: Option<&Sdk>) -> Self {
        self.removes_kinds = match earlier {
            Some(earlier) => self.sdk.lacks_a_kind_of(earlier),
            // Without a record of the SDK on disk, any file that goes may be that of a kind.
            None => self.changes.files.iter().any(|change| change.content.is_none()),
        };
        self.modules = Some(plan.modules);
        self
    }

    /// Call this after the commit, so that the next build need not read the new files to know them.
    pub fn take_stamps(&mut self) {
        if self.changes.files.is_empty() {
            return;
        }
        // A unit that the last SDK shares has no new file.
        let files = self.sdk.units.iter_mut().filter_map(Arc::get_mut).flat_map(|unit| &mut unit.files);
        for file in files.filter(|file| file.stamp.is_none()) {
            file.stamp = self.changes.stamp(&file.path);
        }
    }
}

/// Programs import modules by name, so one on disk is not renamed unless the configuration asks for it.
fn renamed_modules(
    before: &BTreeMap<String, String>,
    after: &BTreeMap<String, String>,
    config: &PackageConfig,
) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for (group, old) in before.iter().filter(|(group, _)| !config.selection.modules.contains_key(*group)) {
        if let Some(new) = after.get(group).filter(|new| *new != old) {
            let message = format!("this build would rename the module of {group} from `{old}` to `{new}`");
            errors.push(Diagnostic::error(Code::ModuleRenamed, message).help(format!(
                "to keep the name, add this line to the package in k8sgen.toml; to accept the new one, pass `--force`\n\
                 modules.\"{group}\" = \"{old}\""
            )));
        }
    }
    errors
}
