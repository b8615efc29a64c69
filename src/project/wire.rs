//! Wires a project's SDKs into its programs: plans every edit, and then makes them all or none.

mod draft;
mod ignore;
mod text_file;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::draft::ChangedFile;
use self::draft::Draft;
use super::Project;
use super::request::{ProjectPaths, ProjectRequest};
use super::stacks::{Stack, find_stacks};
use crate::build::{Options, Report};
use crate::config::{FILE_NAME, Language};
use crate::diagnostic::{Code, Diagnostic};
use crate::lang;
use crate::lang::wiring::{Program, Sdk, Step, Wiring, WiringTask, relative_path};
use crate::model::Package;
use crate::paths::canonical;
use crate::progress::Progress;
use crate::source::WorkTree;

pub struct WireRequest {
    /// Where to look for Pulumi projects. Without one, that is the folder of the configuration.
    pub folders: Vec<PathBuf>,
    pub paths: ProjectPaths,
    pub dry_run: bool,
}

pub struct Wired {
    /// The folder of each wired program, from the working folder.
    pub programs: Vec<String>,
    pub files: Vec<ChangedFile>,
    /// The shell commands that install what was added.
    pub commands: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    /// The build of each package, unless this was a dry run.
    pub reports: Vec<Report>,
}

/// A package as it would be built, and the real path of its output folder.
struct Planned {
    package: Package,
    out: PathBuf,
}

pub fn wire(request: &WireRequest, progress: &Arc<Progress>) -> Result<Wired, Vec<Diagnostic>> {
    let here = canonical(Path::new("."));
    // The edits are planned with absolute paths, which would only lengthen the messages.
    let shorten = |diagnostics: &mut Vec<Diagnostic>| {
        let prefix = format!("{}{}", here.display(), std::path::MAIN_SEPARATOR);
        diagnostics.iter_mut().for_each(|diagnostic| diagnostic.replace(&prefix, ""));
    };
    let mut result = plan_and_write(request, &here, progress);
    shorten(result.as_mut().map_or_else(|errors| errors, |wired| &mut wired.warnings));
    result
}

fn plan_and_write(request: &WireRequest, here: &Path, progress: &Arc<Progress>) -> Result<Wired, Vec<Diagnostic>> {
    let Some(config_file) = request.paths.config_file() else {
        let error = Diagnostic::error(Code::Usage, format!("there is no {FILE_NAME} here or above"));
        return Err(error.help("run `k8sgen init` first").into());
    };
    let project = ProjectRequest { paths: request.paths.clone(), ..ProjectRequest::default() }.load()?;
    let root = canonical(project.folder());
    let config_file = root.join(config_file.file_name().unwrap_or_default());
    let work_tree = WorkTree::around(&root);

    let mut warnings = Vec::new();
    let top = work_tree.as_ref().map_or(&root, |tree| &tree.top);
    let programs = find_programs(&project, &request.folders, top, &mut warnings)?;
    let packages = plan_packages(&project, progress)?;

    let (mut draft, mut steps, mut scratch_folders) = (Draft::default(), Vec::new(), Vec::new());
    for &language in lang::all() {
        let task = task_for(language, &config_file, &packages, &programs)?;
        if !task.programs.is_empty() {
            let wiring: Wiring = lang::backend(language).wire(&task, &mut draft)?;
            steps.extend(wiring.steps);
            scratch_folders.extend(wiring.scratch_folders);
            warnings.extend(wiring.warnings);
        }
    }
    ignore::ignore_generated(&root, &packages, &scratch_folders, work_tree.as_ref(), &mut draft)?;
    let files = draft.changes(here);
    warnings.extend(work_tree.and_then(|tree| ignore::ignored_wiring(&files, here, &tree)));

    let reports = if request.dry_run { Vec::new() } else { draft.apply(|| build(&project, progress))? };
    Ok(Wired {
        programs: programs.iter().map(|(_, program)| relative_path(here, &program.folder)).collect(),
        commands: if files.is_empty() { Vec::new() } else { commands(&steps, here) },
        files,
        warnings,
        reports,
    })
}

/// The programs to wire, of which there is at least one. `top` is the highest folder whose files may be edited.
fn find_programs(
    project: &Project,
    folders: &[PathBuf],
    top: &Path,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<(Language, Program)>, Vec<Diagnostic>> {
    let is_generated =
        |language: &Language| project.config.packages.iter().any(|each| each.settings.languages.contains(language));
    let mut programs = Vec::new();
    let own_folder = [project.folder().into()];
    for given in if folders.is_empty() { &own_folder } else { folders } {
        std::fs::read_dir(given).map_err(|error| Diagnostic::io("list", given, &error))?;
        let folder = canonical(given);
        let top = if folder.starts_with(top) { top } else { &folder };
        let program = |folder: PathBuf, pulumi_file, options| {
            let top = if folder.starts_with(top) { top.into() } else { folder.clone() };
            Program { folder, top, pulumi_file, options }
        };

        let (stacks, errors) = find_stacks(&folder);
        if !errors.is_empty() {
            return Err(errors);
        }
        // A program of the Automation API, or a library of components, has a manifest and no `Pulumi.yaml`.
        if stacks.is_empty() {
            let has_manifest =
                |&each: &Language| lang::profile(each).manifests.iter().any(|name| folder.join(name).exists());
            let languages = lang::all().iter().copied().filter(is_generated).filter(has_manifest);
            programs.extend(languages.map(|language| (language, program(folder.clone(), None, Default::default()))));
        }
        for stack in stacks {
            match stack.language().filter(|_| stack.can_be_wired()).filter(is_generated) {
                Some(language) => programs.push((language, program(stack.folder, Some(stack.file), stack.options))),
                None => warnings.push(not_wired(&stack)),
            }
        }
    }
    if programs.is_empty() {
        let error = Diagnostic::error(Code::CannotWire, "there is no program to wire");
        let help = "run `pulumi new` here or below, or name a program's folder: `k8sgen wire FOLDER`";
        let error = if warnings.is_empty() { error.help(help) } else { error };
        return Err([error].into_iter().chain(warnings.drain(..)).collect());
    }
    Ok(programs)
}

fn not_wired(stack: &Stack) -> Diagnostic {
    let (cause, help) = match stack.language().filter(|_| stack.can_be_wired()) {
        _ if stack.uses_no_sdk() => ("a YAML program has no SDK to wire".into(), None),
        Some(language) => {
            let name = language.name();
            (
                format!("no package has the language {name}"),
                Some(format!("add \"{name}\" to `languages` in {FILE_NAME}")),
            )
        }
        None => {
            let help =
                "for Java and .NET, run `k8sgen build`, and add the SDK with `mvn install` or `dotnet add reference`";
            (format!("`wire` does not know the runtime {}", stack.runtime), Some(help.into()))
        }
    };
    let warning = Diagnostic::warning(Code::CannotWire, format!("{} is not wired: {cause}", stack.file.display()));
    help.into_iter().fold(warning.in_file(stack.file.display()), Diagnostic::help)
}

/// Tries the build of each package without writing, since only its sources decide its name and its dependencies.
fn plan_packages(project: &Project, progress: &Arc<Progress>) -> Result<Vec<Planned>, Vec<Diagnostic>> {
    let mut packages = Vec::new();
    for mut builder in project.readers(progress) {
        let mut errors = builder.inspect(Options::default()).into_diagnostics();
        errors.retain(Diagnostic::is_error);
        let Some(package) = builder.planned_package().filter(|_| errors.is_empty()) else { return Err(errors) };
        packages.push(Planned { package: package.clone(), out: canonical(&builder.config().out) });
    }
    Ok(packages)
}

fn task_for<'a>(
    language: Language,
    config_file: &'a Path,
    packages: &'a [Planned],
    programs: &'a [(Language, Program)],
) -> Result<WiringTask<'a>, Diagnostic> {
    let programs: Vec<&Program> = programs.iter().filter(|(own, _)| *own == language).map(|(_, each)| each).collect();
    let (mut sdks, mut names) = (Vec::new(), Vec::new());
    for Planned { package, out } in packages.iter().filter(|each| each.package.settings.languages.contains(&language)) {
        let refuse = |cause: String, help| {
            let error = Diagnostic::error(Code::CannotWire, format!("cannot wire {}: {cause}", config_file.display()));
            Err(error.in_file(config_file.display()).help(help))
        };
        if config_file.starts_with(out) || programs.iter().any(|program| program.folder.starts_with(out)) {
            let cause = format!("the `out` of {} also holds the project's own files", package.name);
            return refuse(cause, "give the SDK a folder of its own");
        }
        let name = lang::backend(language).import_name(package);
        if !programs.is_empty() && !name.is_empty() && names.contains(&name) {
            return refuse(format!("two packages are imported as {name}"), "give each package its own `name`");
        }
        names.push(name);
        sdks.push(Sdk { package, out, folder: out.join(lang::folder(&package.settings, language)) });
    }
    Ok(WiringTask { config_file, sdks, programs })
}

fn build(project: &Project, progress: &Arc<Progress>) -> Result<Vec<Report>, Vec<Diagnostic>> {
    let succeeded = |report: Report| if report.has_errors() { Err(report.diagnostics) } else { Ok(report) };
    project.build(Options::default(), progress).map(succeeded).collect()
}

/// Each step once, as a command for the working folder.
fn commands(steps: &[Step], here: &Path) -> Vec<String> {
    let distinct = steps.iter().enumerate().filter(|(position, step)| !steps[..*position].contains(step));
    let command = |Step { folder, command }: &Step| match &*relative_path(here, folder) {
        "." => command.to_string(),
        way => format!("(cd {} && {command})", lang::shell_word(way)),
    };
    distinct.map(|(_, step)| command(step)).collect()
}
