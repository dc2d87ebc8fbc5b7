#!/usr/bin/env node
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { obtainBuild } from './obtain-build.js';

await import(pathToFileURL(join(await obtainBuild(), 'main.js')).href);
