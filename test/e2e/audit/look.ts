import { readFileSync } from 'node:fs';
import type { Storyboard } from '../../../src/storyboard/storyboard';
import { boardFrom, capture, joinFilms, type Stage } from '../support';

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
  lit?: string;
}

/** A render opens the tab, and is held at its first frame while the page is walked through the others. */
async function lookAt(
  stage: Stage,
  board: Storyboard,
  frames: number[],
  plants: string[] = [],
): Promise<Sight[]> {
  const earlier = await stage.browser.pages();
  const sights: Sight[] = [];

  await capture(stage, board, frames.slice(0, 1), async () => {
    const page = (await stage.browser.pages()).find((it) => !earlier.includes(it))!;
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

/** Looks at many films at rest. They must have one shape. */
export async function lookAtAll(stage: Stage, films: Storyboard[]): Promise<Sight[][]> {
  const { board, frames } = joinFilms(films, restsOf);
  const sights = await lookAt(stage, board, frames.flat());
  return frames.map(({ length }) => sights.splice(0, length));
}
