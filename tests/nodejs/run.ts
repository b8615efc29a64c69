// Checks a program and the SDKs that it uses, and runs it. usage: run.ts PROGRAM SDK...
import * as assert from "node:assert/strict";
import { resolve } from "node:path";
import { compile, errors } from "./compiler";

const [program, ...sdks] = process.argv.slice(2);
assert.equal(errors(compile(sdks, [program])), "");
require(resolve(program));
