// The compiler, with the options of a generated SDK.
import * as ts from "typescript";

const strictest: ts.CompilerOptions = {
    declaration: true,
    isolatedModules: true,
    noImplicitOverride: true,
    noUnusedLocals: true,
    noUnusedParameters: true,
    strict: true,
};

export function compile(sdks: string[], files: string[]): ts.Program {
    const configs = sdks.map((sdk) => {
        const { config } = ts.readConfigFile(`${sdk}/tsconfig.json`, ts.sys.readFile);
        return ts.parseJsonConfigFileContent(config, ts.sys, ts.sys.resolvePath(sdk));
    });
    const roots = [...files, ...configs.flatMap((config) => config.fileNames)];
    const options = { ...configs[0].options, ...strictest, types: ["node"] };
    // The SDK's TypeScript tells a user's compiler not to check it. Here all is checked but the copies of JavaScript.
    const readFile = (path: string) =>
        /\/_\w+\.ts$/.test(path) ? ts.sys.readFile(path) : ts.sys.readFile(path)?.replace("// @ts-nocheck", "");
    return ts.createProgram(roots, options, Object.assign(ts.createCompilerHost(options), { readFile }));
}

/** What `tsc` would report, but for the installed packages, which take longer to check than all the rest. */
export function errors(program: ts.Program, wanted = (_file: string) => true): string {
    const ours = program
        .getSourceFiles()
        .filter(({ fileName }) => !fileName.includes("/node_modules/") && wanted(fileName));
    const diagnostics = [
        ...program.getOptionsDiagnostics(),
        ...ours.flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]),
    ];
    return ts.formatDiagnostics(diagnostics, {
        getCanonicalFileName: (name) => name,
        getCurrentDirectory: ts.sys.getCurrentDirectory,
        getNewLine: () => "\n",
    });
}
