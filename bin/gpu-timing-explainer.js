#!/usr/bin/env node
// Runs the TypeScript sources as they are, so that a tarball and a git URL install alike, with no build.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { constants } from 'node:os';

/** Node reserves 10 GB of addresses for each WebAssembly memory, which `ulimit -v` on a cluster forbids. */
const SMALL_WASM = '--disable-wasm-trap-handler';
/** Even then each of tsx's two memories reserves 4 GB. This allows 256 MB, and NODE_OPTIONS does not take it. */
const FEW_WASM_PAGES = '--wasm-max-mem-pages=4096';

const LIMITS = '/proc/self/limits';
const hasAddressLimit = existsSync(LIMITS) && /^Max address space +\d/m.test(readFileSync(LIMITS, 'utf8'));

function startAgain() {
  const env = { ...process.env, NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} ${SMALL_WASM}` };
  const child = spawn(process.execPath, [FEW_WASM_PAGES, ...process.argv.slice(1)], {
    env,
    stdio: 'inherit',
  });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
    process.on(signal, () => child.kill(signal));
  }
  child.on('exit', (status, signal) => process.exit(signal ? 128 + constants.signals[signal] : status));
}

if (hasAddressLimit && !process.env.NODE_OPTIONS?.includes(SMALL_WASM)) startAgain();
else {
  // The cache would stay behind in the temporary folder. An empty value turns it on.
  process.env.TSX_DISABLE_CACHE ??= '1';
  // These two have hundreds of files, which load far faster before tsx's hooks are in the way.
  const [{ register }] = await Promise.all([import('tsx/esm/api'), import('zod'), import('culori')]);
  register({ tsconfig: false });
  await import('../src/cli/main');
}
