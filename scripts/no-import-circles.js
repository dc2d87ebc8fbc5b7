// A rule for ESLint: no module may import itself through others, not even for a type.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import ts from 'typescript';

/** @type {Map<string, string[]>} */
const importsByFile = new Map();

/**
 * Lists the files of ours that a file imports.
 * @param {string} file
 */
function listImports(file) {
  const known = importsByFile.get(file);
  if (known) return known;
  const { importedFiles } = ts.preProcessFile(readFileSync(file, 'utf8'));
  const imports = importedFiles
    .filter(({ fileName }) => fileName.startsWith('.'))
    .flatMap(({ fileName }) => ['.ts', '.tsx', '/index.ts'].map((end) => join(dirname(file), fileName + end)))
    .filter((path) => existsSync(path));
  importsByFile.set(file, imports);
  return imports;
}

/**
 * Finds the shortest chain of imports that leads from a file back to it.
 * @param {string} start
 */
function findCircle(start) {
  const chains = new Map([[start, [start]]]);
  for (const [file, chain] of chains) {
    for (const imported of listImports(file)) {
      if (imported === start) return [...chain, start];
      if (!chains.has(imported)) chains.set(imported, [...chain, imported]);
    }
  }
  return undefined;
}

/** @type {import('eslint').Rule.RuleModule} */
export const noImportCircles = {
  create: (context) => ({
    Program() {
      const circle = findCircle(context.filename)?.map((file) => basename(file));
      if (circle)
        context.report({
          loc: { line: 1, column: 0 },
          message: `Imports run in a circle: ${circle.join(' > ')}.`,
        });
    },
  }),
};
