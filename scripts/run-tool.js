// Runs one of the checking tools with NODE_FLAGS, most of which Node refuses in NODE_OPTIONS.
import { spawnSync } from 'node:child_process';
import { NODE_FLAGS } from './node-flags.js';

/** @type {Record<string, string>} */
const TOOLS = {
  eslint: 'node_modules/eslint/bin/eslint.js',
  prettier: 'node_modules/prettier/bin/prettier.cjs',
  pyright: 'node_modules/pyright/index.js',
  tsc: 'node_modules/typescript/bin/tsc',
};

const [tool = '', ...args] = process.argv.slice(2);
const { status } = spawnSync(process.execPath, [...NODE_FLAGS, TOOLS[tool] ?? tool, ...args], {
  stdio: 'inherit',
});
process.exitCode = status ?? 1;
