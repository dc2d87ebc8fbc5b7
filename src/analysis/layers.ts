// Divides the GPU's time among the parts of the model, each at the depth of nesting that tells the most.
import { groups, sort, sum } from 'd3-array';
import { type LayerTotal, US_PER_MS } from '../recording/timeline';

/** A part with this share is nearly the whole model, so naming it tells nothing. */
const NEARLY_ALL_SHARE = 0.7;
/** A part with this share is split into its layers, if those have layers too or one of them dominates. */
const LARGE_SHARE = 1 / 3;
/** A layer dominates its parent if it takes this share of the parent's time. */
const DOMINANT_SHARE = 0.6;

export interface Layer {
  /** A path such as "layers.*.mlp". */
  name: string;
  /** How many repeated blocks it stands for. */
  count: number;
  ms: number;
  /** Its share of all the GPU's work. */
  share: number;
  /** Whether the layers inside it are listed by themselves, so that its time leaves theirs out. */
  isOwnTime: boolean;
  /** Its place in the file. A measurement lists the layers in the order in which they run. */
  order: number;
}

const sumLayerUs = (rows: LayerTotal[]) => sum(rows, (row) => row.sumUs);
const splitPath = (row: LayerTotal) => row.name.split('.');

/** The costliest comes first. Work outside any layer, such as the optimizer's, is left out. */
export function listCostlyLayers(totals: LayerTotal[]): Layer[] {
  const allUs = sumLayerUs(totals);

  /** Groups the rows by the first `depth` names of their paths, and goes deeper into each group worth splitting. */
  function listParts(rows: LayerTotal[], depth: number): Layer[] {
    return groups(rows, (row) => splitPath(row).slice(0, depth).join('.')).flatMap(([name, partRows]) => {
      const ownRows = partRows.filter((row) => row.name === name);
      const innerRows = partRows.filter((row) => row.name !== name);
      const partUs = sumLayerUs(partRows);
      const share = partUs / allUs;
      const hasDetailInside = innerRows.some(
        (row) => splitPath(row).length > depth + 1 || row.sumUs > DOMINANT_SHARE * partUs,
      );
      // A list of blocks, such as a ModuleList, is never called itself, so it has no row of its own.
      const isSplit =
        ownRows.length === 0 || share > NEARLY_ALL_SHARE || (share > LARGE_SHARE && hasDetailInside);
      const shownUs = isSplit ? sumLayerUs(ownRows) : partUs;
      const layer = {
        name,
        count: ownRows[0]?.count ?? 1,
        ms: shownUs / US_PER_MS,
        share: shownUs / allUs,
        isOwnTime: isSplit && innerRows.length > 0,
        order: totals.findIndex((row) => partRows.includes(row)),
      };
      return [...(shownUs > 0 ? [layer] : []), ...(isSplit ? listParts(innerRows, depth + 1) : [])];
    });
  }

  const namedRows = totals.filter((row) => row.name !== '');
  const layers = sort(listParts(namedRows, 1), (layer) => -layer.share);
  const isOnlyWholeModel = layers.length === 1 && layers.some((layer) => layer.share > NEARLY_ALL_SHARE);
  return isOnlyWholeModel ? [] : layers;
}
