import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { propsOf } from '../support/cases';
import { boardFrom, openStage, picturesOf } from './support';

const stage = openStage();
const STORED = 'test/e2e/control-frames';
const DIFFERENCES = 'out/control-frames';
/** Browsers smooth the edges of letters differently. A changed word is several times this. */
const TOLERATED_PIXELS = 300;

test.each([
  ['cover', 'a plain call', 0],
  ['diagram', 'a plain call', 71],
  ['fan', 'a queue', 40],
  ['close-up', 'a plain call', 97],
  ['events', 'a side stream', 227],
  ['checklist', 'a slow tail', 290],
  ['race', 'a CUDA graph', 'after'],
  ['trials', 'a tuned BERT', 'trials'],
  ['change', 'a tuned BERT', 'change'],
  ['operators', 'eager attention', 'operators'],
  ['line', 'a starved loader', 'line'],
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
])('the %s looks as its control frame does', async (name, measurement, moment) => {
  // A moment is a frame, or the act whose last frame it is.
  const { acts, schedule } = boardFrom(propsOf(measurement));
  const frame = schedule.acts[acts.findIndex(({ kind }) => kind === moment)]?.rest ?? moment;
  const [png] = await picturesOf(stage, propsOf(measurement), [frame]);
  const drawn = PNG.sync.read(png);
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
