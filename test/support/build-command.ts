import { obtainBuild } from '../../bin/obtain-build.js';

/** A global set-up. Without it, the first tests to start the command would each build it. */
export default async function buildCommand() {
  await obtainBuild();
}
