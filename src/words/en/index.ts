// The English texts and grammar. Every other language must have the same keys.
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

const pluralize = (one: string, many: string) => (formatted: string, count: number) =>
  `${formatted} ${count === 1 ? one : many}`;

const grammar: Grammar = {
  notation: ENGLISH_NOTATION,
  factor: (ratio) => `${ratio}×`,
  byPercent: (formatted) => `${formatted}%`,
  counts: {
    kernels: pluralize('kernel', 'kernels'),
    runs: pluralize('run', 'runs'),
    lines: pluralize('line', 'lines'),
    cures: pluralize('cure', 'cures'),
    times: pluralize('time', 'times'),
    products: pluralize('product', 'products'),
    variants: pluralize('variant', 'variants'),
    medianOf: (formatted, count) => (count === 1 ? 'one run' : `median of ${formatted} runs`),
  },
};

/** The keys of `texts` are those of the `words` prop, so a key that you rename needs a row in old-keys.ts. */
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
