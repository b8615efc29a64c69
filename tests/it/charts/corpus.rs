//! Real charts against their own values files, and against misspellings.
//!
//! The corpus has no templates. `K8SGEN_CHARTS` may name another folder of charts, such as whole checkouts.

mod go_literal;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::PathBuf;
use std::process::Command;

use serde::Deserialize;
use serde_json::Value;

use self::go_literal::GoTypes;
use super::SMALL_API;
use crate::go::Program;
use crate::support::corpus::corpus;
use crate::support::tools::{python_tool, tool};
use crate::support::{Run, Space, repository};
use crate::typescript::{equipped, script};

#[derive(Deserialize)]
struct Case {
    module: String,
    /// The path of a values file, or of the key that is misspelt.
    name: String,
    misspelt: bool,
    values: Value,
    /// The values as a literal of Python.
    python: String,
}

struct Charts {
    /// The arguments that name them.
    args: Vec<String>,
    cases: Vec<Case>,
}

impl Charts {
    fn find() -> Self {
        let folder = std::env::var_os("K8SGEN_CHARTS").map_or_else(|| corpus().path("charts").into(), PathBuf::from);
        let charts: BTreeSet<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        let mut list = python_tool("python");
        let listed =
            Run::from(list.arg(repository().join("tests/python/chart_cases.py")).args(&charts).output().unwrap());
        let mut cases: Vec<Case> = serde_json::from_str(&listed.succeeds().stdout).unwrap();
        // Each error costs mypy a twentieth of a second.
        let mut is_sampled =
            (0..if std::env::var_os("K8SGEN_ALL").is_some() { 1 } else { 10 }).cycle().map(|at| at == 0);
        cases.retain(|case| !case.misspelt || is_sampled.next() == Some(true));
        Self { args: charts.iter().map(|chart| format!("--chart=helm:{}", chart.display())).collect(), cases }
    }

    fn args(&self) -> Vec<&str> {
        self.args.iter().map(String::as_str).collect()
    }

    fn build(&self, language: &str) -> Space {
        let space = Space::empty();
        space.run(&[&["build", "--deny-warnings", "--lang", language], &self.args()[..]].concat()).succeeds();
        space
    }

    fn files(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| !case.misspelt)
    }

    /// A program of one line of imports, and then one line for each case.
    fn program(&self, imports: &str, line: impl Fn(usize, &Case) -> String) -> String {
        let lines = self.cases.iter().enumerate().map(|(index, case)| line(index, case) + "\n");
        format!("{imports}\n{}", lines.collect::<String>())
    }

    /// Holds a checker's errors, each of which has `mark` before its line, to the figures that the manual gives.
    fn judge(&self, checker: &str, run: &Run, mark: &str) {
        let errors = run.stdout.lines().filter(|line| line.contains("error:") || line.contains("error TS"));
        let case_of = |error: &str| -> usize {
            let (_, rest) = error.split_once(mark).unwrap_or_else(|| panic!("{checker}: {error}"));
            rest.split([':', ',']).next().unwrap().parse::<usize>().unwrap() - 2
        };
        let refused: BTreeSet<usize> = errors.map(case_of).collect();
        let (caught, failed): (Vec<_>, Vec<_>) =
            refused.iter().map(|&at| &self.cases[at]).partition(|case| case.misspelt);
        let (files, failed) =
            (self.files().count(), Vec::from_iter(failed.iter().map(|case| (&case.module, &case.name))));
        let misspellings = self.cases.len() - files;
        let passed = files - failed.len();
        let summary =
            format!("{checker}: {passed} of {files} pass, not {failed:?}; {} of {misspellings} caught", caught.len());
        println!("{summary}");
        assert!(files > 0 && passed * 100 >= files * 97 && caught.len() * 100 >= misspellings * 90, "{summary}");
    }

    /// `run` prints the values that each file's resource sent, as one list.
    fn assert_sent(&self, run: Run, expected: impl Fn(&Value) -> Value) {
        let sent: Vec<Value> = serde_json::from_str(&run.succeeds().stdout).unwrap();
        assert_eq!(sent.len(), self.files().count());
        for (case, sent) in self.files().zip(sent) {
            assert_eq!(as_floats(&sent), as_floats(&expected(&case.values)), "{} {}", case.module, case.name);
        }
    }
}

/// Pulumi has one sort of number.
fn as_floats(value: &Value) -> Value {
    match value {
        Value::Number(number) => number.as_f64().into(),
        Value::Array(items) => items.iter().map(as_floats).collect(),
        Value::Object(entries) => entries.iter().map(|(key, value)| (key.clone(), as_floats(value))).collect(),
        other => other.clone(),
    }
}

/// Pulumi's Go SDK sends no key whose value is null.
fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        Value::Object(entries) => entries
            .iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key, without_nulls(value)))
            .collect(),
        other => other.clone(),
    }
}

#[test]
#[ignore = "needs scripts/test and the corpus"]
fn python_takes_and_sends_real_values_and_refuses_misspellings() {
    let charts = Charts::find();
    let space = charts.build("python");
    let call = |index, Case { module, python, .. }: &Case| {
        format!("def case{index}() -> object: return charts.{module}.Chart('{index}', chart='.', values={python})")
    };
    space.write("cases.py", charts.program("from pulumi_crds import charts", call));
    let mut mypy = python_tool("mypy");
    mypy.args(["cases.py", "--cache-dir=/dev/null"]).env("MYPYPATH", "sdk/python").current_dir(space.path(""));
    charts.judge("mypy", &mypy.output().unwrap().into(), "cases.py:");
    charts.judge("pyright", &space.pyright(&["cases.py", "sdk/python"]), "cases.py:");

    let files: Vec<usize> = (0..charts.cases.len()).filter(|&index| !charts.cases[index].misspelt).collect();
    let program = format!(
        "import cases, harness, json\n\
         sent = harness.requests(lambda: [getattr(cases, f'case{{index}}')() for index in {files:?}] and None)\n\
         print(json.dumps([harness.inputs(sent[str(index)])['values'] for index in {files:?}]))"
    );
    charts.assert_sent(space.python(&program), Value::clone);
}

#[test]
#[ignore = "needs scripts/test and the corpus"]
fn typescript_takes_and_sends_real_values_and_refuses_misspellings() {
    let charts = Charts::find();
    let space = equipped(charts.build("nodejs"));
    let call = |index, Case { module, values, misspelt, .. }: &Case| {
        let list = if *misspelt { "misspelt" } else { "files" };
        format!("{list}.push(() => new charts.{module}.Chart('{index}', {{ chart: '.', values: {values} }}));")
    };
    let imports = "import { charts } from './sdk/nodejs'; export const files: any[] = [], misspelt: any[] = [];";
    space.write("cases.ts", charts.program(imports, call));
    let options = "--strict --noEmit --skipLibCheck --target es2020 --types node --module commonjs cases.ts";
    let mut tsc = Command::new(tool("node/node_modules/.bin/tsc"));
    let checked = tsc.args(options.split(' ')).current_dir(space.path("")).output().unwrap();
    charts.judge("tsc", &checked.into(), "cases.ts(");

    let program = "import { main, sentFor } from './engine'; import { files } from './cases';\n\
                   const values = async (make: any) => (await sentFor(make())).inputs.values;\n\
                   main(async () => console.log(JSON.stringify(await Promise.all(files.map(values)))));";
    space.write("send.ts", program);
    charts.assert_sent(script(&space, &["send.ts"]), Value::clone);
}

#[test]
#[ignore = "needs scripts/test and the corpus"]
fn go_compiles_and_sends_real_values() {
    let (charts, mut program) = (Charts::find(), Program::new());
    program.add("platform", &[&["kubernetes:builtin"], &SMALL_API[..], &charts.args()].concat());
    program.check();

    let (mut imports, mut calls, mut names) = (String::new(), String::new(), String::new());
    for cases in charts.files().collect::<Vec<_>>().chunk_by(|left, right| left.module == right.module) {
        let module = &cases[0].module;
        let types = GoTypes::parse(
            module,
            &program.space.read(&format!("sdk/platform/go/kubernetes/charts/{module}/values.go")),
        );
        writeln!(imports, "import \"example.com/pulumi-platform/kubernetes/charts/{module}\"").unwrap();
        for Case { name, values, .. } in cases {
            let args = format!("Chart: pulumi.String(\".\"), Values: {}", types.literal("Object[Values]", values));
            writeln!(calls, "Must({module}.NewChart(ctx, \"{module} {name}\", &{module}.ChartArgs{{{args}}}))")
                .unwrap();
            write!(names, "\"{module} {name}\",").unwrap();
        }
    }
    let source = format!(
        "package main\nimport (\"fmt\"; \"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"; . \"tests/harness\")\n{imports}\
         func main() {{\nengine := Run(func(ctx *pulumi.Context) error {{\n{calls}return nil\n}})\nvar sent []any\n\
         for _, name := range []string{{{names}}} {{ sent = append(sent, engine.Sent[name].Inputs[\"values\"].Mappable()) }}\n\
         fmt.Println(JSON(sent))\n}}"
    );
    charts.assert_sent(program.run(&source), without_nulls);
}
