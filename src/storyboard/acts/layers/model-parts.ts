// The few parts of a model that a picture has room for, under short names.
import { sort, sum } from 'd3-array';
import { toScreenText } from '../../../common/screen-text';
import type { Layer } from '../../../analysis/layers';
import type { Words } from '../../../words';
import { formatWholeNumber, formatWholePercent } from '../../../words/figures';
import { fillValue } from '../../../words/placeholders';

export interface ModelPart {
  name: string;
  share: number;
  shown: string;
  /** 0 for the costliest part, and absent for the part "the rest". */
  rank?: number;
}

/** What follows the last repeated block, or else the path's end: `layers.*.attention.self` is `attention.self`. */
function shortNameOf(name: string): string {
  const path = name
    .replace(/\*\((\w+)\)/g, '$1')
    .replace(/(^|\.)\*$/, '')
    .split('.');
  const block = path.slice(0, -1).findLastIndex((it) => it.endsWith('*'));
  const tails = [block < 0 ? 1 : Math.min(2, path.length - block - 1), 2].map((it) =>
    path.slice(-it).join('.'),
  );
  return tails.find((it) => /\p{L}/u.test(it)) ?? path.join('.');
}

/** Tells apart two layers of one short name, by the nearest parent that is not an index or a Sequential. */
function ownedNameOf(name: string): string {
  const owner = name
    .split('.')
    .slice(0, -1)
    .findLast((it) => it !== 'Sequential' && /\p{L}/u.test(it));
  return owner ? `${owner}.${shortNameOf(name)}` : name;
}

function nameOf(layer: Layer, named: Layer[], words: Words): string {
  const { block, itself } = words.layers.labels;
  const shorten = [shortNameOf, ownedNameOf].find((of) =>
    named.every((it) => it === layer || of(it.name) !== of(layer.name)),
  );
  const name = toScreenText(shorten?.(layer.name) ?? layer.name) || block;
  // A layer's time leaves out that of the layers inside it. If one of those is shown too, the name says so.
  if (named.some((it) => it.name.startsWith(`${layer.name}.`))) return fillValue(itself, name);
  return layer.count > 1 ? `${name}\u00a0×\u00a0${formatWholeNumber(layer.count, words)}` : name;
}

/** The costliest layers in the model's order, and then the rest, whose percent makes up the hundred. */
export function listModelParts(layers: Layer[], most: number, words: Words): ModelPart[] {
  const named = layers.slice(0, most).filter((it) => it.share >= 0.01);
  const parts = sort(named, (it) => it.order).map((it) => ({
    name: nameOf(it, named, words),
    share: it.share,
    shown: formatWholePercent(it.share),
    rank: named.indexOf(it),
  }));
  const [share, percent] = [1 - sum(parts, (it) => it.share), 100 - sum(parts, (it) => parseInt(it.shown))];
  const rest = { name: words.layers.labels.rest, share, shown: `${percent}%` };
  return percent > 0 && share >= 0.005 ? [...parts, rest] : parts;
}
