use super::*;
use crate::schema::Document;
use crate::testing::crd;

/// Cuts a text as if it were large.
fn cut(text: &str) -> Option<Vec<Vec<u8>>> {
    let mut pieces = Pieces::new(text.as_bytes(), SMALLEST_BYTES).unwrap();
    let all = pieces.by_ref().collect::<io::Result<Vec<_>>>().unwrap();
    assert_eq!(all.concat(), text.as_bytes());
    (pieces.is_bundle() && pieces.is_complete()).then_some(all)
}

fn joined(text: &str) -> Option<Outline> {
    let documents: Vec<Document> =
        cut(text)?.iter().map(|piece| Document::parse_piece(piece)).collect::<Option<_>>()?;
    Outline::join(documents.iter().map(|document| (Digest::default(), &document.outline)))
}

fn assert_is_read_as_a_whole_is(text: &str, pieces: usize) {
    let describe = |outline: Outline| {
        let Outline { entries, diagnostics, scopes, is_unrelated, has_derived, lookalike, .. } = outline;
        format!("{entries:#?} {diagnostics:#?} {scopes:#?} {is_unrelated} {has_derived} {lookalike:?}")
    };
    let joined = joined(text).unwrap();
    assert_eq!(joined.pieces.len(), pieces);
    assert_eq!(describe(joined), describe(Document::parse(text.as_bytes()).outline));
}

/// A CRD that is large enough to end a piece.
fn large(name: &str, spec: &str) -> String {
    format!("{}\nstatus: {}", crd("example.com", name, spec).trim_end(), "a".repeat(SMALLEST_PIECE_BYTES))
}

fn kind(name: &str) -> String {
    large(name, "{type: string}")
}

fn list(objects: &[String]) -> String {
    let items: String = objects.iter().map(|text| format!("- {}\n", text.trim().replace('\n', "\n  "))).collect();
    format!("apiVersion: v1\nitems:\n{items}kind: List\nmetadata:\n  resourceVersion: \"\"\n")
}

#[test]
fn the_documents_of_a_bundle_give_what_the_whole_file_gives() {
    let text = format!("# A header\n---\n{}\n--- # A role\nkind: Role\n---\n---\n{}", kind("Widget"), kind("Gadget"));
    assert_is_read_as_a_whole_is(&text, 2);
    assert_is_read_as_a_whole_is(&text.replace('\n', "\r\n"), 2);
    assert_is_read_as_a_whole_is(&format!("\u{feff}{text}"), 2);
    assert_is_read_as_a_whole_is("kind: Role\n---\nkind: Pod\n", 1);
}

#[test]
fn the_items_of_a_list_from_kubectl_give_what_the_whole_file_gives() {
    assert_is_read_as_a_whole_is(&list(&[kind("Widget"), kind("Gadget")]), 4);
}

#[test]
fn warnings_keep_their_lines_and_notes_are_not_repeated() {
    let with_notes =
        |index: usize| large(&format!("Kind{index}"), &format!("{{type: string, enum: [on, {index}], requird: []}}"));
    let text = (0..12).map(with_notes).collect::<Vec<_>>().join("\n---\n");
    assert_eq!(joined(&text).unwrap().diagnostics.len(), 12 + limits::NOTES);
    assert_is_read_as_a_whole_is(&text, 12);
}

#[test]
fn small_documents_and_small_items_share_a_piece() {
    for text in ["---\n".repeat(100_000), list(&vec!["a: b".into(); 100_000])] {
        assert!(cut(&text).unwrap().len() <= text.len() / SMALLEST_PIECE_BYTES + 3);
    }
}

#[test]
fn a_cut_is_found_however_near_the_end_it_is() {
    for rest in ["", "a", "a: b\n", "a: a longer line\n"] {
        assert_eq!(cut(&format!("{}\n---\n{rest}", kind("Widget"))).unwrap().len(), 2);
    }
}

#[test]
fn a_cut_is_found_wherever_a_block_ends() {
    for length in BLOCK_BYTES as usize - 40..BLOCK_BYTES as usize + 2 {
        let padding = "#".repeat(length);
        assert_eq!(cut(&format!("{padding}\n---\na: b\n----\n")).unwrap().len(), 2);
        assert_eq!(cut(&format!("apiVersion: v1\nitems:\n- {padding}\nkind: List\n")).unwrap().len(), 3);
    }
}

#[test]
fn what_depends_on_the_rest_of_the_file_is_left_to_the_whole() {
    let after_widget = |rest: &str| format!("{}\n---\n{rest}", kind("Widget"));
    for text in [
        after_widget("a: &one 1\nb: *one\n"),
        after_widget("a: [\n"),
        after_widget("kind: CustomResourceDefinition\nspec: {group: 1}\n"),
        after_widget("a: \0\n"),
        list(&[kind("Widget")]).replace("kind: List", "kind: Other"),
        list(&[kind("Widget")]).replace("kind: List", "---\nkind: List"),
        list(&[kind("Widget")]) + &kind("Gadget"),
        list(&[kind("Widget")]) + &list(&[kind("Gadget")]),
        list(&[kind("Widget")]) + "items: []",
        "{\"kind\": \"Role\"}\n---\nkind: Pod\n".into(),
        "kind: CustomResourceDefinitoin\n".into(),
    ] {
        assert!(joined(&text).is_none(), "{text}");
    }
}
