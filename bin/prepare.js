import { obtainBuild } from './sources.js';

await obtainBuild();
