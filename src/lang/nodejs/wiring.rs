//! Wires the SDKs into programs that use npm, pnpm or Yarn.
//!
//! A program links to each SDK, and runs the wiring's `refresh.cjs` after an install and before Pulumi compiles it.
//! However else it is started, an SDK calls the wiring's `guard.cjs` as it loads.

mod manifest;
mod pulumi_file;
mod tsconfig;

use std::path::Path;

use serde_json::{Value, json};

use self::manifest::Manifest;
use super::package_json;
use super::settings::import_name;
use crate::diagnostic::{Code, Diagnostic};
use crate::lang::template::Template;
use crate::lang::text::shell_word;
use crate::lang::wiring::{
    NOTICE, Program, ProjectFiles, Sdk, Step, WIRING_FOLDER, Wiring, WiringTask, cannot_wire, dotted_path,
    refuse_other_wiring, relative_path,
};

const GUARD: Template = Template::new(include_str!("files/wiring/guard.cjs"));
const REFRESH: Template = Template::new(include_str!("files/wiring/refresh.cjs"));
const REFRESH_FILE: &str = "refresh.cjs";

pub const MANIFEST: &str = "package.json";

struct Tool {
    name: &'static str,
    /// The files by which a project shows that it uses the tool.
    marks: &'static [&'static str],
    /// How a dependency is a link to a folder. With pnpm and Yarn, `file:` makes a copy.
    protocol: &'static str,
    /// The script that runs after an install. Yarn 2 and later run no `prepare`.
    script: &'static str,
    install: &'static str,
}

const NPM: Tool =
    Tool { name: "npm", marks: &["package-lock.json"], protocol: "file:", script: "prepare", install: "npm install" };
const PNPM: Tool = Tool {
    name: "pnpm",
    marks: &["pnpm-lock.yaml", "pnpm-workspace.yaml"],
    protocol: "link:",
    script: "prepare",
    install: "pnpm install",
};
const YARN: Tool = Tool {
    name: "yarn",
    marks: &["yarn.lock", ".yarnrc.yml"],
    protocol: "link:",
    script: "postinstall",
    install: "yarn install",
};

/// In the order in which Pulumi prefers them.
const TOOLS: [&Tool; 3] = [&YARN, &PNPM, &NPM];

pub fn wire(task: &WiringTask, files: &mut dyn ProjectFiles) -> Result<Wiring, Diagnostic> {
    if let Some(sdk) = task.sdks.iter().find(|sdk| !sdk.out.starts_with(task.project())) {
        let cause = format!("the SDK in {} lies outside its folder, and would not find the guard", sdk.out.display());
        return Err(cannot_wire(task.config_file, &cause).help("set `out` to a folder below that of the file"));
    }
    let own_folder = task.folder_for("nodejs");
    let refresh = own_folder.join(REFRESH_FILE);
    let mut wiring = Wiring::default();
    for program in &task.programs {
        let folder = program.nearest(MANIFEST, files).ok_or_else(|| program.lacks(MANIFEST, "npm init"))?;
        let tool = wire_manifest(task, program, &folder.join(MANIFEST), &refresh, files)?;
        wiring.warnings.extend(preload(program, &refresh, files)?);
        tsconfig::exclude_sdks(task, program, files)?;
        wiring.steps.push(Step { folder: folder.into(), command: tool.install });
    }

    let sdks: Vec<Value> = task.sdks.iter().map(|sdk| describe(task, sdk)).collect();
    let settings = json!({"config": task.in_project(task.config_file), "sdks": sdks});
    files.write(&own_folder.join("wiring.json"), format!("{settings:#}\n"))?;
    files.write(&own_folder.join("guard.cjs"), format!("// {NOTICE}\n{}", GUARD.text()))?;
    files.write(&refresh, format!("// {NOTICE}\n{}", REFRESH.text()))?;
    Ok(wiring)
}

/// What the guard knows of an SDK. Its paths start at the project's folder.
fn describe(task: &WiringTask, sdk: &Sdk) -> Value {
    json!({
        "dependencies": Vec::from_iter(package_json::ranges(sdk.package).into_keys()),
        "folder": task.in_project(&sdk.folder),
        "name": import_name(sdk.package),
        "out": task.in_project(sdk.out),
    })
}

fn wire_manifest(
    task: &WiringTask,
    program: &Program,
    path: &Path,
    refresh: &Path,
    files: &mut dyn ProjectFiles,
) -> Result<&'static Tool, Diagnostic> {
    let folder = path.parent().unwrap_or(path);
    let text = files.read(path)?.unwrap_or_default();
    let manifest = Manifest::parse(path, &text)?;
    refuse_other_wiring(path, &text, &refresh.with_file_name("wiring.json"), files)?;
    // npm knows no `link:`, so a manifest that has one is not for npm, even before there is a lock file.
    let mut specs = task.sdks.iter().filter_map(|sdk| manifest.dependency(&import_name(sdk.package)));
    let default = if specs.any(|spec| spec.starts_with(PNPM.protocol)) { &PNPM } else { &NPM };
    let tool = find_tool(program, path, files)?.unwrap_or(default);

    for sdk in &task.sdks {
        let link = format!("{}{}", tool.protocol, relative_path(folder, &sdk.folder));
        manifest.set_dependency(&import_name(sdk.package), &link)?;
    }
    // No tool installs the dependencies of every link, so the program must have them itself.
    for (name, range) in task.sdks.iter().flat_map(|sdk| package_json::ranges(sdk.package)) {
        if manifest.dependency(name).is_none() {
            manifest.set_dependency(name, range)?;
        }
    }
    let command = format!("node {}", shell_word(&dotted_path(folder, refresh)));
    let mut script = manifest.script(tool.script).unwrap_or_default();
    // In `refresh && husky || true`, the last command would hide a failure of the first.
    if !script.contains(WIRING_FOLDER) && (script.contains("||") || script.contains(';')) {
        script = format!("({script})");
    }
    manifest.set_script(tool.script, &with_first(&script, &command, " && "))?;
    files.write(path, manifest.text())?;
    Ok(tool)
}

/// The tool that `Pulumi.yaml` names, or else the nearest manifest or lock file.
fn find_tool(
    program: &Program,
    manifest: &Path,
    files: &mut dyn ProjectFiles,
) -> Result<Option<&'static Tool>, Diagnostic> {
    let mut name = program.options["packagemanager"].as_str().filter(|&name| name != "auto").map(String::from);
    for folder in program.folders() {
        if name.is_some() {
            break;
        }
        let path = folder.join(MANIFEST);
        let declared = files.read(&path)?.and_then(|text| Manifest::parse(&path, &text).ok()?.package_manager());
        let has_any = |marks: &[&str]| marks.iter().any(|mark| files.exists(&folder.join(mark)));
        let marked = TOOLS.iter().find(|tool| has_any(tool.marks)).map(|tool| tool.name);
        name = declared.or(marked.or(has_any(&["bun.lock", "bun.lockb"]).then_some("bun")).map(String::from));
    }
    let Some(name) = name else { return Ok(None) };
    let unknown = || {
        cannot_wire(manifest, &format!("it is for {name}, and only npm, pnpm and Yarn can be wired"))
            .help("add the SDK's folder as a dependency yourself, and start the program with `k8sgen run --`")
    };
    TOOLS.into_iter().find(|tool| tool.name == name).map(Some).ok_or_else(unknown)
}

/// Has Pulumi refresh the SDKs before it compiles the program, which would fail on a new field before the guard runs.
/// Returns a warning if `Pulumi.yaml` cannot be edited.
fn preload(program: &Program, refresh: &Path, files: &mut dyn ProjectFiles) -> Result<Option<Diagnostic>, Diagnostic> {
    let Some(path) = &program.pulumi_file else { return Ok(None) };
    // The option is one word, since Pulumi turns off its support for ES modules if it sees `--require` alone.
    let option = format!("--require={}", shell_word(&dotted_path(&program.folder, refresh)));
    let before = program.options["nodeargs"].as_str().unwrap_or_default();
    let after = with_first(before, &option, " ");
    if after == before {
        return Ok(None);
    }
    if let Some(text) = pulumi_file::with_option(&files.read(path)?.unwrap_or_default(), "nodeargs", &after) {
        return files.write(path, text).map(|()| None);
    }
    let message = format!("{} is left as it is, since its `runtime` is not in YAML's block style", path.display());
    let help = format!("so that Pulumi compiles against the fresh SDK, set `runtime.options.nodeargs` to `{after}`");
    Ok(Some(Diagnostic::warning(Code::CannotWire, message).in_file(path.display()).help(help)))
}

/// Puts `first` before the other parts of a command, and drops a part that has an earlier path to the same script.
fn with_first(command: &str, first: &str, separator: &str) -> String {
    if command.contains(first) {
        return command.into();
    }
    let script = format!("/{WIRING_FOLDER}/nodejs/{REFRESH_FILE}");
    let others = command.split(separator).filter(|part| !part.trim().is_empty() && !part.ends_with(&script));
    [first].into_iter().chain(others).collect::<Vec<_>>().join(separator)
}
