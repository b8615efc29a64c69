//! Reads a file: finds its objects, and hands each to the reader of its sort.

use super::document::Document;
use super::json::{self, JsonError};
use super::reader::{Located, Reader};
use super::tree::{Mark, Node};
use super::{crd, kro, limits, openapi, patch, signs, sniff, text, xrd, yaml};
use crate::diagnostic::{Code, Diagnostic, counted};
use crate::digest::Digest;

impl Document {
    /// Reads a file. This never fails: the outline has the diagnostics, beside all that could be read.
    pub fn parse(bytes: &[u8]) -> Self {
        let mut document = Self::default();
        document.outline.diagnostics = match text::decode(bytes) {
            Ok(text) => read_text(&text::normalize(&text), &mut document),
            Err(error) => vec![error],
        };
        let outline = &mut document.outline;
        outline.is_unrelated = outline.entries.is_empty()
            && !outline.diagnostics.iter().all(Diagnostic::is_note)
            && !signs::may_hold_schema(bytes);
        if outline.entries.iter().any(|entry| entry.gvk.is_some()) {
            outline.lookalike = None;
        }
        document.with_scopes_in_structure()
    }

    /// Reads one piece of a bundle, unless it has an error or something that reaches beyond it, as aliases do.
    pub fn parse_piece(bytes: &[u8]) -> Option<Self> {
        let text = text::decode(bytes).ok()?;
        let text = text::normalize(&text);
        let (mut document, mut reader) = (Self::default(), Reader::new(&text));
        let mut documents = yaml::DocumentStream::without_aliases(&text);
        let is_sound = sniff::other_format(&text).is_none()
            && read_documents(&mut documents, &mut reader, &mut document).is_ok()
            && !documents.is_refused_by_kubectl()
            && !reader.diagnostics.iter().any(Diagnostic::is_error);
        (document.outline.diagnostics, document.outline.scopes) = (reader.diagnostics, reader.scopes);
        document.outline.lines = memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32;
        is_sound.then(|| document.with_scopes_in_structure())
    }

    /// A glob may match only a kind that has errors, and so no entry.
    fn with_scopes_in_structure(mut self) -> Self {
        for scope in &self.outline.scopes {
            self.outline.structure = Digest::of(&(self.outline.structure, &scope.kinds));
        }
        self
    }
}

fn read_text(text: &str, document: &mut Document) -> Vec<Diagnostic> {
    if let Some(error) = sniff::other_format(text) {
        return vec![error];
    }
    let mut reader = Reader::new(text);
    if let Err(error) = read_json_or_yaml(text, &mut reader, document) {
        reader.diagnostics.push(error);
    }
    if reader.diagnostics.iter().any(Diagnostic::is_error)
        && let Some(cause) = sniff::cause_of_failure(text)
    {
        reader.sum_up(cause, true);
    } else if reader.errors > limits::ERRORS {
        let rest = counted(reader.errors - limits::ERRORS, "more error");
        reader.sum_up(Diagnostic::error(Code::InvalidSchema, format!("this file has {rest}")), false);
    }
    document.outline.scopes = reader.scopes;
    reader.diagnostics
}

fn read_json_or_yaml(text: &str, reader: &mut Reader, document: &mut Document) -> Result<(), Diagnostic> {
    if !text.trim_start().starts_with(['{', '[']) {
        return read_yaml(text, reader, document);
    }
    match json::parse(text) {
        Ok(objects) => {
            for object in &objects {
                read_object(object, reader, document);
            }
            Ok(())
        }
        Err(JsonError::Syntax(error)) => read_yaml(text, reader, document).map_err(|_| error),
        Err(JsonError::Final(error)) => Err(error),
    }
}

fn read_yaml(text: &str, reader: &mut Reader, document: &mut Document) -> Result<(), Diagnostic> {
    read_documents(&mut yaml::DocumentStream::new(text), reader, document)
}

fn read_documents(
    documents: &mut yaml::DocumentStream,
    reader: &mut Reader,
    document: &mut Document,
) -> Result<(), Diagnostic> {
    let end = loop {
        match documents.next_document() {
            Ok(Some(object)) => read_object(&object, reader, document),
            Ok(None) => break Ok(()),
            Err(error) => {
                let diagnostic = Diagnostic::error(error.code, error.message).help(error.help);
                break Err(reader.locate(diagnostic, Mark::Line(error.line)));
            }
        }
    };
    for &line in documents.passed_over() {
        let message = "this stands after the end of its document, and is passed over up to the next `---`";
        let warning = Diagnostic::warning(Code::Syntax, message);
        let warning = warning.help("check the indentation, or put a line `---` before it");
        reader.diagnostics.push(reader.locate(warning, Mark::Line(line)));
    }
    end
}

fn read_object(object: &Node, reader: &mut Reader, document: &mut Document) {
    let root = Located::root(object);
    if let Some(second) = start_of_second_crd(&root) {
        let error = Diagnostic::error(Code::Syntax, "two objects follow each other here as one document");
        return reader.diagnostics.push(reader.locate(error.help("put a line `---` between them"), second));
    }
    if let Some(patch) = patch::schema_patch(object) {
        patch::note_unapplied(patch.mark, reader);
    }
    let items = object.get("items").and_then(Node::items).unwrap_or_default();
    match object.text_of("kind") {
        Some("CustomResourceDefinition") if is_crd(object) => crd::read(&root, reader, document),
        // The API server leaves out the kind of a list's items.
        Some("CustomResourceDefinitionList") => {
            items.iter().for_each(|item| crd::read(&Located::root(item), reader, document))
        }
        Some(xrd::KIND) if is_of_group(object, xrd::GROUP) => {
            document.outline.has_derived = true;
            xrd::read(&root, reader, document)
        }
        Some(kro::KIND) if is_of_group(object, kro::GROUP) => {
            document.outline.has_derived = true;
            kro::read(&root, reader, document)
        }
        Some("List") => items.iter().for_each(|item| read_object(item, reader, document)),
        Some(_) => reader.warn_if_misspelt_kind(&root),
        None => match object.items() {
            Some(objects) => objects.iter().for_each(|item| read_object(item, reader, document)),
            None => openapi::read(&root, reader, document),
        },
    }
}

/// Objects that are no CRD name that kind too, such as the target of a patch in a Kustomize configuration.
fn is_crd(object: &Node) -> bool {
    object.get("apiVersion").is_some() || object.get("spec").is_some()
}

fn is_of_group(object: &Node, group: &str) -> bool {
    object.text_of("apiVersion").and_then(|text| text.split_once('/')).is_some_and(|(name, _)| name == group)
}

/// Finds files that `cat` has joined without a separator, where the last of two equal keys would hide a CRD.
fn start_of_second_crd(object: &Located) -> Option<Mark> {
    let entries = object.node.entries()?;
    let values = |key| entries.iter().filter(move |(name, _)| name == key).map(|(_, value)| value);
    let is_crd_kind = |kind: &Node| kind.text() == Some("CustomResourceDefinition");
    let is_twice = |key| values(key).nth(1).is_some();
    // A key that is merely repeated hides nothing.
    let has_two_objects = is_twice("kind") && (is_twice("spec") || !values("kind").all(is_crd_kind));
    if !has_two_objects || !values("kind").any(is_crd_kind) {
        return None;
    }
    values("apiVersion").nth(1).or_else(|| values("spec").nth(1)).map(|node| node.mark)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Json, Limit, Number};
    use crate::schema::Schema;
    use crate::testing::crd;

    fn spec_of(yaml: &str) -> Schema {
        let document = Document::parse(crd("example.com", "Widget", yaml).as_bytes());
        assert_eq!(document.outline.diagnostics, []);
        Schema::clone(document.schemas[0].property("spec").unwrap())
    }

    fn limits_of(schema: &Schema) -> &[Limit] {
        &schema.constraints.as_ref().unwrap().limits
    }

    #[test]
    fn numbers_and_defaults_are_values() {
        let spec = spec_of("{type: number, maximum: 2.5, minimum: 1.0, exclusiveMinimum: true, default: 0x2}");
        let maximum = Number::from_f64(2.5).unwrap();
        assert_eq!(limits_of(&spec), [Limit::ExclusiveMinimum(Number::Int(1)), Limit::Maximum(maximum)]);
        assert_eq!(spec.constraints.unwrap().default, Some(Json::Number(Number::Int(2))));

        let default = spec_of("{default: {b: [1.50, null], a: x, a: true}}").constraints.unwrap().default.clone();
        assert_eq!(default.unwrap().to_string(), r#"{"a":true,"b":[1.5,null]}"#);
    }

    #[test]
    fn an_enum_on_an_array_limits_its_items() {
        let spec = spec_of("{type: array, enum: [true], items: {type: boolean}}");
        assert_eq!(spec.constraints, None);
        assert_eq!(limits_of(&spec.element.unwrap()), [Limit::OneOf([Json::Bool(true)].into())]);
    }

    #[test]
    fn a_rule_keeps_its_message_and_only_the_full_digest_covers_it() {
        let with_message = |message| format!("{{x-kubernetes-validations: [{{rule: self > 0, message: {message}}}]}}");
        let spec = spec_of(&with_message("too small"));
        let [Limit::Rule(rule)] = limits_of(&spec) else { panic!("no rule in {spec:?}") };
        assert_eq!((&*rule.expression, rule.message.as_deref()), ("self > 0", Some("too small")));

        let entry = |message| {
            Document::parse(crd("example.com", "Widget", &with_message(message)).as_bytes()).outline.entries.remove(0)
        };
        assert_ne!(entry("one").digest, entry("two").digest);
        assert_eq!(entry("one").essence, entry("two").essence);
    }

    #[test]
    fn the_structure_ignores_lines_and_fields_but_not_versions() {
        let structure = |text: &str| Document::parse(text.as_bytes()).outline.structure;
        let widget = crd("example.com", "Widget", "{type: string}");
        assert_eq!(structure(&widget), structure(&format!("\n\n{}", widget.replace("string", "integer"))));
        assert_ne!(structure(&widget), structure(&widget.replace("name: v1", "name: v2")));
    }
}
