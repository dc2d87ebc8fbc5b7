import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { bundle } from '@remotion/bundler';
import { beforeAll } from 'vitest';
import type { Storyboard } from '../../../src/films/storyboard';
import { withoutStudio } from '../../../src/render/remotion-internals';
import { temporaryFolders } from '../../support/folders';
import { boardFrom, capture, type Stage } from '../support';

const INSPECT = readFileSync('test/e2e/audit/inspect.js', 'utf8');

export interface Sight {
  frame: { width: number; height: number };
  fontsLoaded: string[];
  texts: any[];
  bars: any[];
  markers: Record<string, number>;
  medians: number[];
  logos: any[];
  marks: string[];
  rows: { figure: string; width: number }[];
  dots: number;
  lit?: string;
}

/** A render opens the tab, and is held at its first frame while the page is walked through the others. */
async function lookAt(
  stage: Stage,
  board: Storyboard,
  frames: number[],
  plants: string[] = [],
): Promise<Sight[]> {
  const earlier = await stage.session.puppeteerInstance.pages();
  const sights: Sight[] = [];

  await capture(stage, board, frames.slice(0, 1), 1, async () => {
    const page = (await stage.session.puppeteerInstance.pages()).find((it) => !earlier.includes(it))!;
    const run = async (expression: string) => {
      const options = { expression, awaitPromise: true, returnByValue: true };
      const { value } = await page._client().send('Runtime.evaluate', options);
      if (value.exceptionDetails) throw new Error(value.exceptionDetails.exception?.description);
      return value.result.value;
    };
    await run(INSPECT);
    for (const [at, frame] of frames.entries()) {
      const inspect = plants[at] ? `() => inspectWith(() => { ${plants[at]} })` : 'inspect';
      sights.push(await run(`seek(${frame}).then(${inspect})`));
    }
  });
  return sights;
}

/** Renders frames as a render does, and inspects the page behind each. `plants` has a script for each, to run first. */
export function look(stage: Stage, props: object, frames: number[], ...plants: string[]): Promise<Sight[]> {
  return lookAt(stage, boardFrom(props), frames, plants);
}

/** The cover, then each act at rest. */
export const restsOf = ({ schedule }: Storyboard) => [0, ...schedule.acts.map(({ rest }) => rest)];

/** Returns what looks at many films at rest. They must have one shape. */
export function openReel(stage: Stage) {
  const outDir = temporaryFolders()();
  beforeAll(async () => {
    const entryPoint = resolve('test/e2e/audit/reel.tsx');
    await bundle({ entryPoint, outDir, rspack: true, enableCaching: false, rspackOverride: withoutStudio });
  });
  return async (reel: Storyboard[]): Promise<Sight[][]> => {
    const length = Math.max(...reel.map(({ schedule }) => schedule.durationInFrames));
    const schedule = { ...reel[0].schedule, durationInFrames: length * reel.length };
    const board = { ...reel[0], reel, length, schedule };
    const frames = reel.map((it, film) => restsOf(it).map((frame) => film * length + frame));
    const sights = await lookAt({ ...stage, serveUrl: outDir }, board, frames.flat());
    return frames.map(({ length: count }) => sights.splice(0, count));
  };
}
