import { ENGLISH_NOTATION } from '../../common/units';
import type { Grammar } from '../grammar';
import { change, trials } from './change';
import { comparison } from './comparison';
import { cures } from './cures';
import { explainer } from './explainer';
import { labels } from './labels';
import { layers } from './layers';
import { limit } from './limit';
import { profile } from './profile';
import { series } from './series';
import { why } from './why';

const counted = (one: string, many: string) => (shown: string, count: number) =>
  `${shown} ${count === 1 ? one : many}`;

const grammar: Grammar = {
  notation: ENGLISH_NOTATION,
  factor: (ratio) => `${ratio}×`,
  byPercent: (shown) => `${shown}%`,
  counts: {
    kernels: counted('kernel', 'kernels'),
    runs: counted('run', 'runs'),
    lines: counted('line', 'lines'),
    cures: counted('fix', 'fixes'),
    times: counted('time', 'times'),
    variants: counted('variant', 'variants'),
    medianOf: (shown, count) => (count === 1 ? 'one run' : `median of ${shown} runs`),
  },
};

/** The keys of `texts` are those of the `words` prop, so a renamed one needs a row in renamed.ts. */
export const en = {
  grammar,
  texts: {
    ...explainer,
    cures,
    profile,
    layers,
    limit,
    why,
    comparison: { ...comparison, trials, change },
    series,
    ...labels,
  },
};
