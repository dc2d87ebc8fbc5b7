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
  dots: number;
  lit?: string;
}

async function lookAt(stage: Stage, board: Storyboard, frames: number[], tamper = ''): Promise<Sight[]> {
  const earlier = await stage.session.puppeteerInstance.pages();
  const sights: Sight[] = [];

  await capture(stage, board, frames, 1, async (png) => {
    const page = (await stage.session.puppeteerInstance.pages()).find((it) => !earlier.includes(it))!;
    const run = async (expression: string) => {
      const options = { expression, awaitPromise: true, returnByValue: true };
      const { value } = await page._client().send('Runtime.evaluate', options);
      if (value.exceptionDetails) throw new Error(value.exceptionDetails.exception?.description);
      return value.result.value;
    };
    // What lies behind the text is judged from a picture without it. After the first, the render's own is one.
    let backdrop = png.toString('base64');
    if (sights.length === 0) {
      await run(
        `${tamper}; document.head.insertAdjacentHTML('beforeend', '<style id="blind">text { visibility: hidden }</style>')`,
      );
      backdrop = (await page._client().send('Page.captureScreenshot', { optimizeForSpeed: true })).value.data;
    }
    sights.push(
      await run(
        `${INSPECT}; blind.disabled = true; inspect('${backdrop}').finally(() => (blind.disabled = false))`,
      ),
    );
  });
  return sights;
}

/** Renders frames as a render does, and inspects the page behind each. `tamper` is script to run on it first. */
export function look(stage: Stage, props: object, frames: number[], tamper = ''): Promise<Sight[]> {
  return lookAt(stage, boardFrom(props), frames, tamper);
}

/** Returns what looks at the same frames of many films, which must have one shape and one length. */
export function openReel(stage: Stage) {
  const outDir = temporaryFolders()();
  beforeAll(async () => {
    const entryPoint = resolve('test/e2e/audit/reel.tsx');
    await bundle({ entryPoint, outDir, rspack: true, enableCaching: false, rspackOverride: withoutStudio });
  });
  return async (films: object[], frames: number[]): Promise<Sight[][]> => {
    const reel = films.map(boardFrom);
    const { schedule } = reel[0];
    const length = schedule.durationInFrames;
    const board = { ...reel[0], reel, schedule: { ...schedule, durationInFrames: length * reel.length } };
    const all = reel.flatMap((_, film) => frames.map((frame) => film * length + frame));
    const sights = await lookAt({ ...stage, serveUrl: outDir }, board, all);
    return reel.map((_, film) => sights.slice(film * frames.length, (film + 1) * frames.length));
  };
}
