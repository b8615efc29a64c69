// Prints the public names of a package, one a line, down to the fields of its types. usage: names.ts INDEX_FILE
import * as ts from "typescript";

const program = ts.createProgram([process.argv[2]], { module: ts.ModuleKind.Node16, types: [] });
const checker = program.getTypeChecker();

function isPublic({ name, valueDeclaration }: ts.Symbol): boolean {
    const isPrivate = valueDeclaration && ts.getCombinedModifierFlags(valueDeclaration) & ts.ModifierFlags.Private;
    return !name.startsWith("__") && !isPrivate;
}

function names(module: ts.Symbol, prefix: string): string[] {
    return checker.getExportsOfModule(module).flatMap((exported) => {
        const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
        const name = prefix + exported.name;
        if (symbol.flags & ts.SymbolFlags.Module) {
            return names(symbol, `${name}.`);
        }
        const type = checker.getDeclaredTypeOfSymbol(symbol);
        const fields = type.isUnion() ? [] : type.getProperties().filter(isPublic);
        return [name, ...fields.map((field) => `${name}#${field.name}`)];
    });
}

const index = program.getSourceFile(process.argv[2]) as ts.SourceFile;
console.log(names(checker.getSymbolAtLocation(index) as ts.Symbol, "").join("\n"));
