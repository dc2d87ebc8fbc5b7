// Chooses the few layers of a model that a picture has room for, and gives them short names.
import { sort, sum } from 'd3-array';
import type { Layer } from '../../../analysis/layers';
import { toScreenText } from '../../../common/screen-text';
import type { Words } from '../../../words';
import { formatWholeNumber, formatWholePercent } from '../../../words/figures';
import { fillValue } from '../../../words/placeholders';

/** A layer, or all the layers that are not shown ("the rest"). */
export interface ModelPart {
  name: string;
  /** Its share of the GPU's time, from 0 to 1. */
  share: number;
  /** The share as it is shown, such as "42%". */
  shown: string;
  /** The costliest layer has the rank 0. "The rest" has none. */
  rank?: number;
}

/** A layer with less than one percent is left to "the rest". */
const MIN_LAYER_SHARE = 0.01;
/** "The rest" is left out where it would round to 0%. */
const MIN_REST_SHARE = 0.005;

const hasLetter = (text: string) => /\p{L}/u.test(text);

/**
 * Keeps up to two names after the last repeated block: `layers.*.attention.self` becomes `attention.self`.
 * With no repeated block it keeps the last name, and a bare index keeps its parent too, as in `features.0`.
 */
function shortenLayerName(name: string): string {
  const path = name
    .replace(/\*\((\w+)\)/g, '$1')
    .replace(/(^|\.)\*$/, '')
    .split('.');
  const lastBlock = path.slice(0, -1).findLastIndex((segment) => segment.endsWith('*'));
  const keptCount = lastBlock < 0 ? 1 : Math.min(2, path.length - lastBlock - 1);
  const candidates = [keptCount, 2].map((count) => path.slice(-count).join('.'));
  return candidates.find(hasLetter) ?? path.join('.');
}

/** Puts the nearest parent that is not an index or a Sequential before the short name. */
function shortenWithParent(name: string): string {
  const parents = name.split('.').slice(0, -1);
  const parent = parents.findLast((segment) => segment !== 'Sequential' && hasLetter(segment));
  return parent ? `${parent}.${shortenLayerName(name)}` : name;
}

/** Returns the shortest name that tells this layer from the others that are shown. */
function nameLayer(layer: Layer, shownLayers: Layer[], words: Words): string {
  const { block, itself } = words.layers.labels;
  const others = shownLayers.filter((other) => other !== layer);
  const shorten = [shortenLayerName, shortenWithParent].find((candidate) =>
    others.every((other) => candidate(other.name) !== candidate(layer.name)),
  );
  const name = toScreenText(shorten?.(layer.name) ?? layer.name) || block;
  // A layer's time leaves out that of the layers inside it. If one of those is shown too, the name says so.
  if (others.some((other) => other.name.startsWith(`${layer.name}.`))) return fillValue(itself, name);
  return layer.count > 1 ? `${name}\u00a0×\u00a0${formatWholeNumber(layer.count, words)}` : name;
}

/** Lists the costliest layers in the model's order, and then "the rest", whose percent makes up the hundred. */
export function listModelParts(layers: Layer[], maxCount: number, words: Words): ModelPart[] {
  const shownLayers = layers.slice(0, maxCount).filter((layer) => layer.share >= MIN_LAYER_SHARE);
  const parts = sort(shownLayers, (layer) => layer.order).map((layer) => ({
    name: nameLayer(layer, shownLayers, words),
    share: layer.share,
    shown: formatWholePercent(layer.share),
    rank: shownLayers.indexOf(layer),
  }));
  const restShare = 1 - sum(parts, (part) => part.share);
  const restPercent = 100 - sum(parts, (part) => parseInt(part.shown));
  const rest = { name: words.layers.labels.rest, share: restShare, shown: `${restPercent}%` };
  return restPercent > 0 && restShare >= MIN_REST_SHARE ? [...parts, rest] : parts;
}
