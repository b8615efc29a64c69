//! Code that is printed in JavaScript and TypeScript at once.

use crate::lang::file::{File, NOTICE};
use crate::lang::template::Template;
use crate::lang::text::put;

/// The first lines of a TypeScript file, which tell the compiler not to check it. The compiler would judge code by the
/// program's settings, such as `verbatimModuleSyntax`, and go through all declarations unless `skipLibCheck` is set.
pub fn typescript_header() -> String {
    format!("// {NOTICE}\n// @ts-nocheck\n")
}

/// The two files of one import path.
///
/// Node.js loads the JavaScript, so nothing is compiled between a build and the program that uses it. The compiler
/// reads the TypeScript, and so takes the SDK along when it compiles such a program into another folder.
pub struct JsAndTs {
    pub js: String,
    pub ts: String,
}

impl JsAndTs {
    pub fn new() -> Self {
        let mark = "Object.defineProperty(exports, \"__esModule\", { value: true });";
        Self { js: format!("// {NOTICE}\n\"use strict\";\n{mark}\n"), ts: typescript_header() }
    }

    /// Code that starts by importing the runtime. `root` is the way to the root of the package, with its last `/`.
    pub fn with_runtime(root: &str) -> Self {
        let mut code = Self::new();
        put!(code.js, "const {{ runtime }} = require(\"{root}_runtime\");");
        put!(code.ts, "import {{ runtime }} from \"{root}_runtime\";");
        code
    }

    /// A file that is written by hand, and has one export. Its types are in comments, which count only in JavaScript.
    pub fn by_hand(template: Template) -> Self {
        let text = template.text();
        let mut ts = typescript_header();
        for line in text.lines().filter(|&line| line != r#""use strict";"#) {
            let import =
                line.strip_prefix("const ").and_then(|rest| rest.strip_suffix(");")?.split_once(" = require("));
            match (import, line.strip_prefix("exports.").and_then(|rest| rest.split_once(" ="))) {
                // The compiler takes along only the files that are imported.
                (Some((names, path)), _) if path.starts_with("\"./") => put!(ts, "import {names} from {path};"),
                (_, Some((name, value))) => put!(ts, "export const {name}: any ={value}"),
                _ => put!(ts, "{line}"),
            }
        }
        Self { js: format!("// {NOTICE}\n{text}"), ts }
    }

    pub fn constant(&mut self, name: &str, ty: &str, value: &str) {
        put!(self.js, "\nexports.{name} = {value};");
        put!(self.ts, "export const {name}: {ty} = {value};");
    }

    /// Exports a class that the runtime makes, with the type of the class `declared`.
    pub fn class(&mut self, name: &str, declared: &str, value: &str) {
        self.marked_class(name, declared, value, "");
    }

    /// `mark` stands before the type. An editor strikes a name out only if both its value and its type are deprecated.
    pub fn marked_class(&mut self, name: &str, declared: &str, value: &str, mark: &str) {
        if name == "Object" {
            // The compiler keeps this name for the code that it emits.
            put!(self.js, "\nexports.Object = {value};");
            put!(self.ts, "const $Object: typeof {declared} = {value};");
            put!(self.ts, "{mark}type $Object = {declared};\nexport {{ $Object as Object }};");
        } else {
            self.constant(name, &format!("typeof {declared}"), value);
            put!(self.ts, "{mark}export type {name} = {declared};");
        }
    }

    /// Offers a value of another module under the same name.
    pub fn forward(&mut self, name: &str, from: &str) {
        put!(self.js, "exports.{name} = require(\"{from}\").{name};");
        put!(self.ts, "export {{ {name} }} from \"{from}\";");
    }

    /// Offers a resource's class of another module, and the type of its arguments.
    pub fn forward_class(&mut self, name: &str, from: &str) {
        self.forward(name, from);
        put!(self.ts, "export type {{ {name}Args }} from \"{from}\";");
    }

    /// Makes the TypeScript a module though it has no export. It would otherwise be a script, which cannot be imported.
    pub fn export_nothing(&mut self) {
        put!(self.ts, "export {{}};");
    }

    /// `stem` is a path without its extension.
    pub fn files(self, stem: &str) -> [File; 2] {
        [File::new(format!("{stem}.js"), self.js), File::new(format!("{stem}.ts"), self.ts)]
    }
}
