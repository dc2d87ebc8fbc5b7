// The GPU's time by part of the model, at the depth that tells the most.
import { groups, sort, sum } from 'd3-array';
import { type LayerTotal, US_PER_MS } from '../recording/timeline';

/** A part with this share is nearly the whole model, and tells nothing. */
const NEARLY_ALL = 0.7;
/** A part with this share is split into its layers if those have layers too, or if one has most of its time. */
const LARGE_SHARE = 1 / 3;
const MOST_OF_IT = 0.6;

export interface Layer {
  name: string;
  /** How many repeated blocks it stands for. */
  count: number;
  ms: number;
  /** Of all the GPU's work. */
  share: number;
  /** Its place in the file. A measurement lists layers as they run. */
  order: number;
}

const sumLayerUs = (rows: LayerTotal[]) => sum(rows, (it) => it.sumUs);

/** The costliest first. Work outside any layer, such as the optimizer's, is left out. */
export function listCostlyLayers(totals: LayerTotal[] = []): Layer[] {
  const wholeUs = sumLayerUs(totals);
  const pathOf = (row: LayerTotal) => row.name.split('.');

  function partsOf(rows: LayerTotal[], depth: number): Layer[] {
    return groups(rows, (it) => pathOf(it).slice(0, depth).join('.')).flatMap(([name, part]) => {
      const own = part.filter((it) => it.name === name);
      const inner = part.filter((it) => it.name !== name);
      const share = sumLayerUs(part) / wholeUs;
      const isTellingInside = inner.some(
        (it) => pathOf(it).length > depth + 1 || it.sumUs > MOST_OF_IT * sumLayerUs(part),
      );
      // A list of blocks is never called itself, so it has no row of its own.
      const opens = own.length === 0 || share > NEARLY_ALL || (share > LARGE_SHARE && isTellingInside);
      const us = sumLayerUs(opens ? own : part);
      const order = totals.findIndex((it) => part.includes(it));
      const layer = { name, count: own[0]?.count ?? 1, ms: us / US_PER_MS, share: us / wholeUs, order };
      return [...(us > 0 ? [layer] : []), ...(opens ? partsOf(inner, depth + 1) : [])];
    });
  }

  const named = totals.filter((it) => it.name !== '');
  const layers = sort(partsOf(named, 1), (it) => -it.share);
  return layers.length === 1 && layers.some((it) => it.share > NEARLY_ALL) ? [] : layers;
}
