// Sums up a trace's work by layer.
import { group, sort, sum } from 'd3-array';
import type { GpuWork, LayerTotal } from '../timeline';

/** Beyond this many layers, the cheapest are counted in their parents. */
const MOST_LAYERS = 120;

/** "a.b.c" gives "a", "a.b" and "a.b.c". */
const listAncestorPaths = (layer: string) =>
  layer.split('.').map((_, at, parts) => parts.slice(0, at + 1).join('.'));
const sumDurations = (work: GpuWork[]) => sum(work, (it) => it.durationUs);

/** `rowNames` says in which row each layer's work counts. A layer that only holds others has a row of no time. */
export function sumWorkByLayer(work: GpuWork[]): {
  layers?: LayerTotal[];
  rowNames: Map<string, string | undefined>;
} {
  const byLayer = group(work, (it) => it.place?.layer ?? '');
  byLayer.delete('');
  if (byLayer.size === 0) return { rowNames: new Map() };
  const wholes = new Map<string, { sumUs: number; instances: Set<unknown> }>();
  for (const [layer, own] of byLayer) {
    for (const [depth, path] of listAncestorPaths(layer).entries()) {
      const { sumUs = 0, instances = new Set() } = wholes.get(path) ?? {};
      for (const { place } of own) instances.add(place?.instances[depth]);
      wholes.set(path, { sumUs: sumUs + sumDurations(own), instances });
    }
  }
  // The sort is stable, so a parent comes before its child, and no layer is kept without its parent.
  const costliest = sort(wholes, ([, it]) => -it.sumUs).slice(0, MOST_LAYERS);
  const kept = new Set(costliest.map(([path]) => path));
  const rowNames = new Map(
    [...byLayer.keys()].map((it) => [it, listAncestorPaths(it).findLast((path) => kept.has(path))]),
  );
  const byRow = group(work, (it) => rowNames.get(it.place?.layer ?? '') ?? '');
  const layers = [...new Set([...kept, ...byRow.keys()])].map((name) => {
    const own = byRow.get(name) ?? [];
    const recomputedUs = sumDurations(own.filter((it) => it.place?.isRecomputed)) || undefined;
    return { name, count: wholes.get(name)?.instances.size ?? 1, sumUs: sumDurations(own), recomputedUs };
  });
  return { layers: sort(layers, (it) => -it.sumUs), rowNames };
}
