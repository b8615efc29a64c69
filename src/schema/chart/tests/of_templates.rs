//! What templates do with the values.

use super::{read, try_read, with_template};
use crate::diagnostic::Code;

/// The type of `x`, whose default has the key `a`.
#[track_caller]
fn assert_each(expected: &str, templates: &[&str]) {
    for template in templates {
        assert_eq!(with_template("x: {a: 1}", template).at("x"), expected, "{template}");
    }
}

#[test]
fn a_key_that_is_read_exists_and_its_object_stays_closed() {
    assert_each(
        "{a b}",
        &[
            "{{ .Values.x.b }}",
            "{{- $.Values.x.b | quote -}}",
            "{{ (.Values.x).b }}",
            "{{ with .Values.x }}{{ .b }}{{ else }}{{ .c }}{{ end }}",
            "{{ if false }}{{ else with .Values.x }}{{ .b }}{{ end }}",
            "{{ $x := .Values.x | default dict }}{{ if $x }}{{ $x.b }}{{ end }}",
            "{{ $x := dict }}{{ if true }}{{ $x = .Values.x }}{{ end }}{{ $x.b }}",
            "{{ $x := .Values.x }}{{ if true }}{{ $x := dict }}{{ $x.c }}{{ end }}{{ $x.b }}",
            r#"{{ index .Values "x" "b" }}"#,
            r#"{{ dig "x" "b" 1 .Values.AsMap }}"#,
            r#"{{ if hasKey .Values.x "b" }}{{ end }}"#,
            r#"{{ pick .Values.x "b" | toYaml }}"#,
            r#"{{ range list "b" }}{{ get $.Values.x (printf "%s" .) }}{{ end }}"#,
            r#"{{ define "t" }}{{ .b }}{{ end }}{{ include "t" .Values.x | nindent 2 }}"#,
            r#"{{ define "t" }}{{ .it.b }}{{ end }}{{ template "t" dict "it" .Values.x "context" $ }}"#,
            r#"{{ define "t" }}{{ (index . 1).b }}{{ end }}{{ include "t" (list . .Values.x) }}"#,
            r#"{{ define "t" }}{{ .Values.x.b }}{{ end }}"#,
            r#"{{ $d := dict }}{{ $_ := set $d "it" .Values.x }}{{ $d.it.b }}"#,
            "{{ (mergeOverwrite (dict) (deepCopy .Values.x)).b }}",
            "{{ (toYaml .Values.x | fromYaml).b }}",
            "{{ toYaml .Values.x | sha256sum }}{{ .Values.x.b }}",
            r#"{{/* {{ .Values.x.c }} */}}{{ "}} .Values.x.c" }} .Values.x.c {{ .Values.x.b }}"#,
            r#"{{ tpl "{{ .Values.x.b }}" . }}"#,
        ],
    );
}

#[test]
fn an_object_that_is_passed_on_whole_is_open() {
    assert_each(
        "{a ..}",
        &[
            "{{ toYaml .Values.x | nindent 2 }}",
            "{{ with .Values.x }}{{ . | toJson }}{{ end }}",
            "{{ range $key, $value := .Values.x }}{{ $key }}={{ $value }}{{ end }}",
            "{{ tpl (toYaml .Values.x) . }}",
            "{{ index .Values.x .Release.Name }}",
            "{{ keys .Values.x }}",
            r#"{{ omit .Values.x "a" | toYaml }}"#,
            r#"{{ toYaml (dict "wrapped" .Values.x) }}"#,
            r#"{{ define "t" }}{{ toYaml .it }}{{ end }}{{ include "t" (dict "it" .Values.x) }}"#,
            "{{ toYaml .Values }}",
        ],
    );
}

#[test]
fn an_object_that_cannot_be_followed_is_open_and_the_root_is_not() {
    let templates = [
        r#"{{ include "of.an.absent.library" (dict "it" .Values.x "context" $) }}"#,
        r#"{{ include (print .Chart.Name ".t") .Values.x }}"#,
        "{{ $_ := merge .Values.y .Values.x }}",
    ];
    assert_each("string|{a ..}", &templates);
    assert!(templates.iter().all(|template| !with_template("", template).root().contains("..")));
}

#[test]
fn what_is_done_with_each_entry_holds_for_the_listed_ones() {
    let values = "ports: {web: {number: 1}}\nhosts: []\nextra: {deep: {a: 1}}";
    let template = "{{ range $name, $port := .Values.ports }}{{ $port.number }}{{ $port.protocol }}{{ end }}\
                    {{ range .Values.hosts }}{{ .name }}{{ toYaml .paths }}{{ end }}{{ toYaml .Values.extra }}";
    with_template(values, template).assert(&[
        ("ports", "{web ..}"),
        ("ports.web", "{number protocol}"),
        ("hosts", "[{name paths}]"),
        ("extra.deep", "{a ..}"),
    ]);
}

#[test]
fn a_template_widens_what_a_default_shows() {
    let values = "auto: true\ntext: a\nblank: ''\nrendered: {}";
    let template = r#"{{ if eq (toString .Values.auto) "-" }}{{ end }}{{ if kindIs "map" .Values.text }}{{ end }}
                      {{ toYaml .Values.blank }}{{ tpl .Values.rendered . }}"#;
    with_template(values, template).assert(&[
        ("auto", "string|number|boolean"),
        ("text", "any"),
        ("blank", "any"),
        ("rendered", "string|[any]|map of any"),
    ]);
}

#[test]
fn defaults_and_files_that_are_templates_are_read_too() {
    let types = read(&[("values.yaml", "url: '{{ .Values.host }}'"), ("files/app.conf", "{{ .Values.level }}")]);
    assert_eq!(types.root(), "{url host level global}");
}

#[test]
fn global_is_open_to_the_templates_of_a_user() {
    assert_eq!(with_template("global: {a: 1}", "{{ .Values.global.a }}").at("global"), "{a}");
    assert_eq!(with_template("global: {a: 1}", "{{ .Values.global.a }}{{ tpl .Values.b . }}").at("global"), "{a ..}");
}

#[test]
fn broken_and_recursive_templates_come_to_an_end() {
    let recursive = r#"{{ define "t" }}{{ range . }}{{ include "t" . }}{{ end }}{{ end }}{{ include "t" .Values.x }}"#;
    assert!(with_template("x: {a: 1}", recursive).at("x").ends_with("..}"));
    let whole = r#"{{ if (eq .Values.x.b "é") }}{{ range $k, $v := `a` }}{{ else }}{{/* c */}}{{ end }}{{ end }}"#;
    for (end, _) in whole.char_indices() {
        assert!(with_template("x: {a: 1}", &whole[..end]).at("x").contains('a'));
        assert!(with_template("x: {a: 1}", &whole[end..]).at("x").contains('a'));
    }
}

#[test]
fn templates_past_a_limit_are_refused() {
    let deep = format!("\n{}", "{{ if 1 }}".repeat(10_000));
    let error = &try_read(&[("templates/a.yaml", &deep)]).err().unwrap()[0];
    assert_eq!((error.code, error.line), (Code::Limit, Some(2)));

    let level = |level: usize| {
        let next = format!(r#"{{{{ include "{}" .a }}}}{{{{ include "{0}" .b }}}}"#, level + 1);
        format!(r#"{{{{ define "{level}" }}}}{next}{{{{ end }}}}"#)
    };
    let doubling = (0..30).map(level).collect::<String>() + r#"{{ include "0" .Values }}"#;
    assert_eq!(try_read(&[("templates/a.yaml", &doubling)]).err().unwrap()[0].code, Code::Limit);
}
