//! Fuzzes the schema readers, and all that follows them up to the text of the SDK. `scripts/fuzz` runs it.
#![no_main]

include!("../benches/support/stages.rs");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    #[cfg(fuzzing)]
    if let Some(text) = std::str::from_utf8(bytes).ok().filter(|text| !text.contains(['\r', '\0'])) {
        schema::assert_paths_agree(text);
    }
    let documents = [schema::Document::parse(bytes)];
    let plan = stages::plan(&documents);
    let modules = stages::lower(&documents, &plan);
    let mut paths = std::collections::HashSet::new();
    for file in stages::LANGUAGES.iter().flat_map(|&language| stages::emit(&plan, &modules, language)) {
        assert!(
            file.path.split('/').all(|part| !matches!(part, "" | "." | "..") && part.len() <= 255),
            "{}",
            file.path
        );
        assert!(paths.insert(file.path.to_lowercase()), "{} twice", file.path);
        assert!(!file.text.contains(['\r', '\0']), "{} has a control character", file.path);
    }
});
