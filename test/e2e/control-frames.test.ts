import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { propsOf } from '../support/cases';
import { boardFrom, drawFrames } from './support';

const STORED = 'test/e2e/control-frames';
const DIFFERENCES = 'out/control-frames';
/** Another build of the rasteriser may smooth edges differently. A changed word is several times this. */
const TOLERATED_PIXELS = 300;

/** A moment is a frame, or the act whose last frame it is. */
const CONTROLS: [name: string, measurement: string, moment: number | string][] = [
  ['cover', 'a plain call', 0],
  ['diagram', 'a plain call', 'call'],
  ['fan', 'a queue', 36],
  ['close-up', 'a plain call', 82],
  ['stopwatches', 'a plain call', 104],
  ['queued-events', 'a plain call', 176],
  ['events', 'a side stream', 'events'],
  ['both-clocks', 'a plain call', 250],
  ['checklist', 'a slow tail', 'checklist'],
  ['race', 'a CUDA graph', 'after'],
  ['trials', 'a tuned BERT', 'trials'],
  ['change', 'a tuned BERT', 'change'],
  ['operators', 'eager attention', 'operators'],
  ['line', 'a starved loader', 'line'],
  ['loop', 'a Python loop', 'line'],
  ['products', 'tiny products', 'line'],
  ['cover-of-a-line', 'a loop that waits', 0],
  ['cure', 'a tutorial step', 'cure'],
  ['layers', 'a costly layer', 'layers'],
  ['limit', 'far from the limit', 'limit'],
  ['trips', 'a chain of passes', 'why'],
  ['scores', 'eager attention', 'why'],
  ['bits', 'a tuned BERT', 'why'],
  ['grid', 'an odd size', 'why'],
  ['launch', 'a generating Llama', 'why'],
  ['turns', 'a starved loader', 'why'],
  ['ranking', 'three variants', 'ranking'],
  ['cover-of-a-cure', 'a tuned BERT', 0],
  ['curve', 'a sweep', 'curve'],
];

test.each(CONTROLS)('the %s looks as its control frame does', async (name, measurement, moment) => {
  const board = boardFrom(propsOf(measurement));
  const act = board.schedule.acts[board.acts.findIndex(({ kind }) => kind === moment)];
  const [picture] = await drawFrames(board, [act?.rest ?? moment]);
  const drawn = PNG.sync.read(picture);
  if (process.env.npm_lifecycle_event === 'control-frames') {
    writeFileSync(
      `${STORED}/${name}.png`,
      PNG.sync.write(drawn, { colorType: 2, filterType: 0, deflateStrategy: 0 }),
    );
  }
  const { data, width, height } = PNG.sync.read(readFileSync(`${STORED}/${name}.png`));
  const difference = new PNG({ width, height });
  const changed = pixelmatch(data, drawn.data, difference.data, width, height);
  if (changed > TOLERATED_PIXELS) {
    mkdirSync(DIFFERENCES, { recursive: true });
    writeFileSync(`${DIFFERENCES}/${name}.png`, PNG.sync.write(difference));
  }
  expect(
    changed,
    `See ${DIFFERENCES}/${name}.png. If it is meant: npm run control-frames`,
  ).toBeLessThanOrEqual(TOLERATED_PIXELS);
});
