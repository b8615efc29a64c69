//! `go.mod`. Go's tools edit it, so it is the user's once it is written.

use super::names::UPSTREAM;
use super::settings::GoSdk;
use crate::diagnostic::{Code, Diagnostic};
use crate::lang::file::File;
use crate::lang::text::put;
use crate::names::is_device;

const NAME: &str = "go.mod";

/// The releases that it asks for at least, and that the tests use. That of Go is the one that Pulumi's SDK needs.
const GO_VERSION: &str = "1.26.6";
const PULUMI_VERSION: &str = "v3.277.0";
const UPSTREAM_VERSION: &str = "v4.32.0";

pub fn file(sdk: &GoSdk, module: &str) -> File {
    let mut out = String::new();
    put!(out, "module {module}\n");
    put!(out, "go {GO_VERSION}\n");
    put!(out, "require (");
    put!(out, "\tgithub.com/blang/semver v3.5.1+incompatible");
    if !sdk.package.builtin {
        put!(out, "\t{UPSTREAM} {UPSTREAM_VERSION}");
    }
    put!(out, "\tgithub.com/pulumi/pulumi/sdk/v3 {PULUMI_VERSION}");
    put!(out, ")");
    File { once: true, ..File::new(NAME, out) }
}

/// Warns of a module path that Go refuses, and of a `go.mod` that has another one.
pub fn warnings(module: &str, read: &dyn Fn(&str) -> Option<Vec<u8>>) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    if let Some(cause) = fault(module) {
        let message = format!("Go refuses the module path `{module}`: {cause}");
        warnings.push(Diagnostic::warning(Code::InvalidConfig, message).help("set `go.module` to another path"));
    }
    let text = String::from_utf8_lossy(&read(NAME).unwrap_or_default()).into_owned();
    if let Some(written) = module_in(&text).filter(|&written| written != module) {
        let message =
            format!("the SDK's {NAME} has the module `{}`, and its code is for `{module}`", written.escape_debug());
        let help = format!("that file is yours: run `go mod edit -module {module}` beside it, or delete it");
        warnings.push(Diagnostic::warning(Code::InTheWay, message).help(help));
    }
    warnings
}

/// The path in the `module` directive, which may stand in quotes or in a block.
fn module_in(text: &str) -> Option<&str> {
    let code = text.lines().map(|line| line.split("//").next().unwrap_or_default());
    let mut words =
        code.flat_map(|line| line.split([' ', '\t', '(', '"', '`', '\u{feff}'])).filter(|word| !word.is_empty());
    words.find(|&word| word == "module").and_then(|_| words.next())
}

/// Why Go would refuse a path that has only the characters that it allows.
fn fault(module: &str) -> Option<&'static str> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let parts = || module.split('/');
    let major = module.rsplit_once("/v").map(|(_, major)| major).filter(|major| is_digits(&major.replace('.', "0")));
    if parts().any(|part| part.is_empty() || part.starts_with('.') || part.ends_with('.')) {
        Some("no part may be empty, or start or end with a dot")
    } else if parts().any(|part| is_device(part.split('.').next().unwrap_or_default())) {
        Some("Windows reserves the name of one part")
    } else if module.starts_with("gopkg.in/") {
        let major = module.trim_end_matches("-unstable").rsplit_once(".v");
        (!major.is_some_and(|(_, major)| is_digits(major))).then_some("a path at gopkg.in must end like `.v1`")
    } else if major.is_some_and(|major| major == "1" || major.starts_with('0') || major.contains('.')) {
        Some("a version at its end must be `/v2` or a later major one")
    } else {
        None
    }
}
