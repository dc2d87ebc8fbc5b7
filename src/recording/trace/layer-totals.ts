// Sums up the work of a trace by layer.
import { group, sort } from 'd3-array';
import { type GpuWork, type LayerTotal, sumDurations } from '../timeline';

/** Beyond this many layers, the cheapest are counted in their parents. */
const MAX_LAYERS = 120;

/** A layer together with all the layers inside it. */
interface Subtree {
  sumUs: number;
  /** A path such as "layers.*.mlp" stands for several modules. This has one entry for each. */
  instances: Set<number | undefined>;
}

/** "a.b.c" gives "a", "a.b" and "a.b.c". */
function listAncestorPaths(layer: string): string[] {
  const parts = layer.split('.');
  return parts.map((_, depth) => parts.slice(0, depth + 1).join('.'));
}

const getLayer = (work: GpuWork) => work.place?.layer ?? '';

function sumSubtrees(workByLayer: Map<string, GpuWork[]>): Map<string, Subtree> {
  const subtrees = new Map<string, Subtree>();
  for (const [layer, ownWork] of workByLayer) {
    for (const [depth, path] of listAncestorPaths(layer).entries()) {
      const subtree = subtrees.get(path) ?? { sumUs: 0, instances: new Set() };
      subtree.sumUs += sumDurations(ownWork);
      for (const { place } of ownWork) subtree.instances.add(place?.instances[depth]);
      subtrees.set(path, subtree);
    }
  }
  return subtrees;
}

/**
 * Returns a row for each of the costliest layers. A layer that only holds other layers has a row with no time.
 * `rowNames` gives, for each layer, the name of the row in which its work is counted.
 */
export function sumWorkByLayer(work: GpuWork[]): {
  layers?: LayerTotal[];
  rowNames: Map<string, string | undefined>;
} {
  const workByLayer = group(work, getLayer);
  workByLayer.delete('');
  if (workByLayer.size === 0) return { rowNames: new Map() };

  const subtrees = sumSubtrees(workByLayer);
  // The sort is stable, so a parent comes before its child, and no layer is kept without its parent.
  const costliest = sort(subtrees, ([, subtree]) => -subtree.sumUs).slice(0, MAX_LAYERS);
  const keptPaths = new Set(costliest.map(([path]) => path));
  const findRowName = (layer: string) => listAncestorPaths(layer).findLast((path) => keptPaths.has(path));
  const rowNames = new Map([...workByLayer.keys()].map((layer) => [layer, findRowName(layer)]));

  const workByRow = group(work, (piece) => rowNames.get(getLayer(piece)) ?? '');
  const layers = [...new Set([...keptPaths, ...workByRow.keys()])].map((name) => {
    const ownWork = workByRow.get(name) ?? [];
    const recomputedUs = sumDurations(ownWork.filter((piece) => piece.place?.isRecomputed)) || undefined;
    return {
      name,
      count: subtrees.get(name)?.instances.size ?? 1,
      sumUs: sumDurations(ownWork),
      recomputedUs,
    };
  });
  return { layers: sort(layers, (layer) => -layer.sumUs), rowNames };
}
