#!/usr/bin/env node
// The command that users run. It starts the build of src/cli/main.ts.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { obtainBuild } from './obtain-build.js';

await import(pathToFileURL(join(await obtainBuild(), 'main.js')).href);
