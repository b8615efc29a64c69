//! Keeps a program's compiler from writing over the SDKs.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstRootNode};

use crate::diagnostic::Diagnostic;
use crate::lang::wiring::{Program, ProjectFiles, WiringTask, relative_path};

const NAME: &str = "tsconfig.json";

/// With the defaults of `tsc --init`, the compiler takes in every file below its folder, and puts the JavaScript of each
/// beside it. Such a configuration gets the SDKs in `exclude`. Any other, or one that cannot be read, is left alone.
pub fn exclude_sdks(task: &WiringTask, program: &Program, files: &mut dyn ProjectFiles) -> Result<(), Diagnostic> {
    let Some(folder) = program.nearest(NAME, files) else { return Ok(()) };
    let path = folder.join(NAME);
    let text = files.read(&path)?.unwrap_or_default();
    let Ok(document) = CstRootNode::parse(&text, &ParseOptions::default()) else { return Ok(()) };
    let Some(root) = document.object_value() else { return Ok(()) };
    let has_option =
        |name: &str| root.object_value("compilerOptions").is_some_and(|options| options.get(name).is_some());
    if ["extends", "files", "include"].iter().any(|key| root.get(key).is_some())
        || ["noEmit", "outDir"].into_iter().any(has_option)
    {
        return Ok(());
    }
    for sdk in task.sdks.iter().filter(|sdk| sdk.out.starts_with(folder) && sdk.out != folder) {
        let Some(excluded) = root.array_value_or_create("exclude") else { return Ok(()) };
        let way = relative_path(folder, sdk.out);
        let mut listed = excluded.elements().into_iter().filter_map(|each| each.as_string_lit()?.decoded_value().ok());
        if !listed.any(|each| each.trim_start_matches("./").trim_end_matches(['/', '*']) == way) {
            excluded.append(CstInputValue::String(way));
        }
    }
    files.write(&path, document.to_string())
}
