//! `go build` of a program with one kind of prometheus-operator, beside the same program on crd2pulumi's SDK.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::Options;
use crate::measure::{self, Figure, Run};
use crate::report::{Report, Target};
use crate::workloads::{Bench, with_field};

const MEASURE: &str = "go build";

/// The compiler takes minutes for crd2pulumi's SDK, so each build runs once.
const PATIENCE: Duration = Duration::from_secs(3600);

/// The new field is `colour`. The program prints the `spec` that reaches Pulumi.
const PROGRAM: &str = r#"package main

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	IMPORTS
)

type mocks struct{ pulumi.MockResourceMonitor }

func (mocks) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	fmt.Println(args.Inputs.Mappable()["spec"])
	return args.Name, args.Inputs, nil
}

func main() {
	err := pulumi.RunErr(func(ctx *pulumi.Context) error {
		BODY
		return err
	}, pulumi.WithMocks("project", "stack", mocks{}))
	if err != nil {
		panic(err)
	}
}
"#;

const TYPED: &str = r#"groups := v1.PrometheusRuleSpecGroupsArray{v1.PrometheusRuleSpecGroupsArgs{Name: pulumi.String("a")}}
		_, err := v1.NewPrometheusRule(ctx, "rule", &v1.PrometheusRuleArgs{Spec: v1.PrometheusRuleSpecArgs{Groups: groups, MORE}})"#;

/// The same object without an SDK. It imports what both SDKs do, so its first build fills Go's cache.
const BARE: &str = r#"spec := pulumi.Map{"groups": pulumi.Array{pulumi.Map{"name": pulumi.String("a")}}}
		err := ctx.RegisterResource("a:b:C", "rule", pulumi.Map{"spec": spec}, &pulumi.CustomResourceState{})"#;
const BARE_IMPORTS: &str = r#"_ "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	_ "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/utilities""#;

/// A state of the CRDs, and of the program.
struct Step {
    name: &'static str,
    /// The arguments that the program adds to `spec`.
    arguments: &'static str,
    prints: &'static str,
}

const FIRST: Step = Step { name: "the first time", arguments: "", prints: "map[groups:[map[name:a]]]\n" };
const EDITED: Step = Step {
    name: "after one new field",
    arguments: r#"Colour: pulumi.String("red")"#,
    prints: "map[colour:red groups:[map[name:a]]]\n",
};

pub fn costs(bench: &Bench, options: &Options, report: &mut Report) {
    let Some((operator, crd2pulumi)) = bench.operator("prometheus-operator").zip(options.crd2pulumi.as_ref()) else {
        return report.not_run(MEASURE, "it needs the corpus and --crd2pulumi");
    };
    let Some(module) = GoModule::new(bench) else {
        return report.not_run(MEASURE, "run scripts/test first, which fetches Pulumi's Go packages");
    };
    let bare = module.build("bare", BARE_IMPORTS, BARE, &[], FIRST.prints).unwrap();
    let crds = bench.editable_copy(&operator);
    bench.cold(&crds, "go");
    module.require_sdk(&bench.path("sdk/go"));

    for step in [FIRST, EDITED] {
        if !step.arguments.is_empty() {
            let rules = crds.files().into_iter().find(|file| file.to_string_lossy().ends_with("prometheusrules.yaml"));
            let rules = rules.unwrap();
            fs::write(&rules, with_field(&fs::read_to_string(&rules).unwrap(), "colour")).unwrap();
            bench.build(&crds, "go");
        }
        let mut generate = Command::new(crd2pulumi);
        measure::run(generate.args(["--force", "--goPath"]).arg(module.folder.join("peer")).args(crds.files()), 0);

        let case = format!("{MEASURE}: {}", step.name);
        let ours = [module.build_with_sdk("ours", "example.com/pulumi-crds", &step).unwrap()];
        let Ok(theirs) = module.build_with_sdk("theirs", "tests/peer", &step).map(|run| [run]) else {
            let reason =
                format!("crd2pulumi's SDK, which needs 14 GB, does not build; ours takes {}", Figure::time(&ours));
            return report.not_run(&case, &reason);
        };
        let figures = [
            ("", Figure::time as fn(&[Run]) -> Figure, 5.0),
            (", processor time", Figure::processor_time, 5.0),
            (", memory", Figure::memory, 3.0),
        ];
        for (what, figure, target) in figures {
            report.add(
                &format!("{case}{what}"),
                figure(&ours),
                "crd2pulumi",
                figure(&theirs),
                Target::BetterBy(target),
            );
        }
        if step.arguments.is_empty() {
            let floor = Figure::time(std::slice::from_ref(&bare));
            report.add("go build: Pulumi without any SDK", floor, "crd2pulumi", Figure::time(&theirs), Target::Ceiling);
        }
    }
}

/// The module `tests`, with the dependencies of `tests/go`. It lies in a new folder, so Go's cache has nothing of it.
struct GoModule {
    folder: PathBuf,
}

impl GoModule {
    /// Puts Pulumi's packages into Go's cache. Gives `None` if Go or those packages are missing.
    fn new(bench: &Bench) -> Option<Self> {
        let module = Self { folder: bench.vacant("go-program") };
        fs::create_dir(&module.folder).unwrap();
        for name in ["go.mod", "go.sum"] {
            fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/go").join(name), module.folder.join(name))
                .unwrap();
        }
        module.write_program("warm", BARE_IMPORTS, BARE);
        module.go(&["build", "-o", "program", "./warm"]).output().ok()?.status.success().then_some(module)
    }

    fn go(&self, args: &[&str]) -> Command {
        let mut command = Command::new("go");
        command.args(args).current_dir(&self.folder).env("GOPROXY", "off").env("GOWORK", "off");
        // With `-trimpath` the cache would have the SDK of an earlier run.
        command.env("GOFLAGS", "-buildvcs=false");
        command
    }

    fn require_sdk(&self, folder: &Path) {
        let replace = format!("-replace=example.com/pulumi-crds={}", folder.display());
        measure::run(&mut self.go(&["mod", "edit", "-require=example.com/pulumi-crds@v0.0.0", &replace]), 0);
    }

    fn write_program(&self, name: &str, imports: &str, body: &str) {
        fs::create_dir_all(self.folder.join(name)).unwrap();
        fs::write(self.folder.join(name).join("main.go"), PROGRAM.replace("IMPORTS", imports).replace("BODY", body))
            .unwrap();
    }

    fn build_with_sdk(&self, name: &str, sdk: &str, step: &Step) -> Result<Run, String> {
        let package = format!("{sdk}/kubernetes/monitoring/v1");
        self.build(name, &format!("\"{package}\""), &TYPED.replace("MORE", step.arguments), &[&package], step.prints)
    }

    /// The build must compile the program, these `packages` and nothing else, and the program must print `expected`.
    fn build(&self, name: &str, imports: &str, body: &str, packages: &[&str], expected: &str) -> Result<Run, String> {
        self.write_program(name, imports, body);
        let run = measure::run_for(PATIENCE, &mut self.go(&["build", "-v", "-o", "program", &format!("./{name}")]));
        if run.code != Some(0) {
            return Err(run.output);
        }
        assert_eq!(run.output.lines().collect::<Vec<_>>(), [packages, &[&format!("tests/{name}")]].concat());
        assert_eq!(measure::run(&mut Command::new(self.folder.join("program")), 0).output, expected);
        Ok(run)
    }
}
