//! Where a generated file comes from, and why it was last written. All is read from the cache, and no source.

use rustc_hash::FxHashSet;

use super::history::{Cause, HistoryRecord};
use super::inputs::chart_source;
use super::outlines::Outlines;
use super::state::{State, Unit, UnitContents};
use crate::cache::{Cache, Record};
use crate::model::Text;
use crate::output::{Expected, Reason};
use crate::schema::Entry;

pub struct Explanation {
    pub package: String,
    pub file: Expected,
    /// Whether the file belongs to the root of the package, to which every input contributes.
    pub is_root: bool,
    pub sources: Vec<InputDefinitions>,
    /// The build that last wrote the file. There is none if the file was already right when a build first met it.
    pub last_write: Option<(Cause, Reason)>,
}

/// The name of an input, and the name and line of each kind or definition in it that matters.
type InputDefinitions = (String, Vec<(String, u32)>);

/// What the last build knew of the file at `path`, which starts at the output folder.
pub fn explain(cache: &Cache, path: &str) -> Option<Explanation> {
    let (state, history): (State, HistoryRecord) = (cache.load(Record::State)?, cache.load(Record::History)?);
    let sdk = state.sdk.as_ref()?;
    let position_in = |unit: &Unit| unit.files.iter().position(|file| file.path == path);
    let (unit, position) = sdk.units.iter().find_map(|unit| Some((unit, position_in(unit)?)))?;
    let file = unit.files[position].clone();

    let sources = match &unit.contents {
        UnitContents::Root { .. } | UnitContents::InputList => {
            state.inputs.iter().map(|input| (input.id.name.clone(), Vec::new())).collect()
        }
        UnitContents::Chart { .. } => {
            let &(_, position) = sdk.chart_positions.iter().find(|(key, _)| *key == unit.key)?;
            let own = state.inputs.iter().filter(|input| input.id.source == chart_source(position));
            own.map(|input| (input.id.name.clone(), Vec::new())).collect()
        }
        UnitContents::Module { file_definitions, .. } => {
            let of_module = history.definitions.get(&unit.key)?;
            let of_file = file_definitions[position].map(|own| std::slice::from_ref(&of_module[own as usize]));
            inputs_with(of_file.unwrap_or(of_module), &state, cache)
        }
    };

    // Of inputs that changed together, the file's own are the cause. If none is among them, another was its own.
    let mut last_write = history.last_write(path, file.digest);
    let own: FxHashSet<&String> = sources.iter().map(|(input, _)| input).collect();
    if let Some((cause, _)) = &mut last_write
        && cause.changed_inputs.iter().any(|input| own.contains(input))
    {
        cause.changed_inputs.retain(|input| own.contains(input));
    }
    let is_root = matches!(unit.contents, UnitContents::Root { .. } | UnitContents::InputList);
    Some(Explanation { package: sdk.name.clone(), file, is_root, sources, last_write })
}

/// The inputs that hold one of these definitions.
fn inputs_with(definitions: &[Text], state: &State, cache: &Cache) -> Vec<InputDefinitions> {
    let definitions: FxHashSet<&Text> = definitions.iter().collect();
    let mut outlines = Outlines::default();
    outlines.load(cache);

    let mut found = Vec::new();
    for input in &state.inputs {
        let Some(outline) = outlines.get(input.last_good.unwrap_or(input.id.digest)) else { continue };
        let entries = outline.entries.iter().filter(|entry| definitions.contains(&entry.name));
        let entries: Vec<_> = entries.map(|entry| (title(entry), entry.line)).collect();
        if !entries.is_empty() {
            found.push((input.id.name.clone(), entries));
        }
    }
    found
}

fn title(entry: &Entry) -> String {
    entry.gvk.as_ref().map_or_else(|| entry.name.to_string(), ToString::to_string)
}
