mod of_schemas;
mod of_templates;
mod of_values;

use proptest::prelude::*;

use super::{ChartTexts, read_values};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{ValueForm, ValueType, ValuesKey, ValuesObject};

/// The types of a chart, which has a `Chart.yaml` even if `files` has none.
struct Types(Vec<ValuesObject>);

fn try_read(files: &[(&str, &str)]) -> Result<Types, Vec<Diagnostic>> {
    let all = [("Chart.yaml", "name: test")].into_iter().chain(files.iter().copied());
    read_values(&all.map(|(path, text)| (path.into(), text.into())).collect::<ChartTexts>()).map(Types)
}

fn read(files: &[(&str, &str)]) -> Types {
    try_read(files).unwrap()
}

fn with_template(values: &str, template: &str) -> Types {
    read(&[("values.yaml", values), ("templates/a.yaml", template)])
}

fn with_schema(schema: serde_json::Value) -> Types {
    read(&[("values.schema.json", &schema.to_string())])
}

impl Types {
    fn key(&self, path: &str) -> &ValuesKey {
        let (mut object, mut found) = (self.0.last(), None);
        for name in path.split('.') {
            let key = object.and_then(|object| object.keys.iter().find(|key| key.name == name));
            let key = *found.insert(key.unwrap_or_else(|| panic!("there is no `{name}` of `{path}`")));
            object =
                key.ty.0.iter().find_map(|form| if let &ValueForm::Object(at) = form { self.0.get(at) } else { None });
        }
        found.unwrap()
    }

    /// The type at a path. An object shows the names of its keys, and `..` if it is open.
    fn at(&self, path: &str) -> String {
        self.show(&self.key(path).ty)
    }

    fn root(&self) -> String {
        self.show(&ValueType(vec![ValueForm::Object(self.0.len() - 1)]))
    }

    fn show(&self, ty: &ValueType) -> String {
        let show = |form: &ValueForm| match form {
            ValueForm::Choice(choices) => format!("{choices:?}"),
            ValueForm::List(item) => format!("[{}]", self.show(item)),
            ValueForm::Map(entry) => format!("map of {}", self.show(entry)),
            &ValueForm::Object(at) if !self.0[at].name.starts_with("Values") => self.0[at].name.to_string(),
            &ValueForm::Object(at) => {
                let keys = self.0[at].keys.iter().map(|key| &*key.name).chain(self.0[at].is_open.then_some(".."));
                format!("{{{}}}", keys.collect::<Vec<_>>().join(" "))
            }
            scalar => format!("{scalar:?}").to_lowercase(),
        };
        if ty.is_any() { "any".into() } else { ty.0.iter().map(show).collect::<Vec<_>>().join("|") }
    }

    #[track_caller]
    fn assert(&self, expected: &[(&str, &str)]) {
        let found: Vec<(&str, String)> = expected.iter().map(|&(path, _)| (path, self.at(path))).collect();
        assert_eq!(found.iter().map(|(path, ty)| (*path, &**ty)).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_subchart_lies_under_its_alias_and_shares_global() {
    let metadata = "name: top\ndependencies:\n- {name: db, alias: first, condition: useFirst, tags: [data]}\n\
                    - {name: db, alias: second}\n- {name: lib}";
    let types = read(&[
        ("Chart.yaml", metadata),
        ("values.yaml", "first: {size: 2}\nglobal: {zone: a}\nlabels: {a: b}\nowner: {id: 1}"),
        ("templates/a.yaml", r#"{{ include "lib.pick" .Values.owner }} {{ .Subcharts.first.Values.fromParent }}"#),
        ("charts/db-1.0.0/Chart.yaml", "name: db"),
        ("charts/db-1.0.0/values.yaml", "replicas: 1\nglobal: {registry: here}"),
        ("charts/db-1.0.0/templates/a.yaml", "{{ .Values.hidden }} {{ .Values.global.pull }}"),
        ("charts/lib/Chart.yaml", "name: lib\ntype: library"),
        ("charts/lib/templates/_a.tpl", r#"{{ define "lib.pick" }}{{ .team }}{{ end }}"#),
    ]);
    types.assert(&[
        ("first", "{size replicas global fromParent hidden}"),
        ("second", "{replicas global hidden}"),
        ("second.replicas", "integer"),
        ("global", "{zone registry pull}"),
        ("owner", "{id team}"),
        ("useFirst", "boolean"),
        ("tags", "{data}"),
    ]);
}

#[test]
fn an_absent_subchart_is_open_and_so_is_global() {
    let types = read(&[
        ("Chart.yaml", "name: top\ndependencies: [{name: db}, {name: cache}]"),
        ("values.yaml", "db: {auth: {user: me}}\nglobal: {zone: a}"),
    ]);
    types.assert(&[("db", "{auth ..}"), ("db.auth", "{user ..}"), ("cache", "map of any"), ("global", "{zone ..}")]);
    assert_eq!(types.root(), "{db global cache}");
}

#[test]
fn each_broken_file_has_an_error_with_its_line() {
    let errors = try_read(&[
        ("values.yaml", "a: 1\nb: [\n\nc: 'x"),
        ("values.schema.json", "{\n\"properties\": {\n\"a\": {\"type\": \"text\"}}}"),
        ("charts/db/Chart.yaml", "name: db"),
        ("charts/db/values.yaml", "# A list.\n- a"),
        ("charts/db/values.schema.json", "{\n\"a\": 1,,\n}"),
        ("charts/web/Chart.yaml", "name: web"),
        ("charts/web/values.schema.json", "{\"type\": \"object\",\n\"$ref\": \"#/$defs/gone\"}"),
    ]);
    let errors = errors.err().unwrap();
    let found: Vec<_> = errors.iter().map(|error| (error.file.as_deref().unwrap(), error.line, error.code)).collect();
    let expected = [
        ("values.yaml", Some(4), Code::Syntax),
        ("values.schema.json", Some(3), Code::InvalidSchema),
        ("charts/db/values.yaml", Some(2), Code::InvalidSchema),
        ("charts/db/values.schema.json", Some(2), Code::Syntax),
        ("charts/web/values.schema.json", Some(2), Code::InvalidSchema),
    ];
    assert_eq!(found, expected);
}

/// Text that is made of these pieces, which `~` separates.
fn made_of(pieces: &'static str) -> impl Strategy<Value = String> {
    let piece = prop::sample::select(pieces.split('~').collect::<Vec<_>>());
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #[test]
    fn no_comment_and_no_template_breaks_a_chart(
        comments in made_of("\n#~\n  # ~ ~  ~a:~é~- ~-- ~@schema~@param ~a.b~(~[~]~|~&a~*a~\"~type: ~;"),
        template in made_of(r#"{{~}}~ ~.Values~.a~$~$x~:=~=~(~)~|~"~`~é~if ~else ~end~range ~with ~define "t"~include "t" ~dict ~set ~merge ~index ~tpl ~/*"#),
    ) {
        let types = with_template(&format!("a:\n  b: 1\n#{comments}\nz: 1"), &template);
        prop_assert_eq!(types.key("a.b").default.as_ref().map(ToString::to_string), Some("1".into()));
    }
}
