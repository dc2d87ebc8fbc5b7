#!/usr/bin/env node
// Runs the TypeScript sources as they are, so that a tarball and a git URL install alike, with no build.
process.env.TSX_DISABLE_CACHE = '1';
const { register } = await import('tsx/esm/api');
register({ tsconfig: false });
await import('../src/cli/main');
