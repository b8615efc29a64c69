// The compiler, with the options of a generated SDK.
import * as ts from "typescript";

/** A program's own options apply to the SDK's TypeScript too. */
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
    return ts.createProgram(roots, { ...configs[0].options, ...strictest, types: ["node"] });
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
