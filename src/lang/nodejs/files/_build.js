// `npm run build`. The package runs as it is, but scripts that were written for crd2pulumi expect a copy in `bin`.
"use strict";
const fs = require("node:fs");
const path = require("node:path");

const bin = path.join(__dirname, "bin");
const leftOut = ["bin", "node_modules", "_build.js", "tsconfig.json"];

fs.rmSync(bin, { recursive: true, force: true });
for (const entry of fs.readdirSync(__dirname, { withFileTypes: true })) {
    const isCode = entry.isDirectory() || /\.[jt]s$|^package\.json$/.test(entry.name);
    if (isCode && !entry.name.startsWith(".") && !leftOut.includes(entry.name)) {
        fs.cpSync(path.join(__dirname, entry.name), path.join(bin, entry.name), { recursive: true });
    }
}
fs.writeFileSync(path.join(bin, "index.d.ts"), 'export * from "./index";\n');
