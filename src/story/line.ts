// The story of the user's own lines: the one that costs the most, the loop around it, and what it does.
import type { CostlyLine } from '../analysis/costly-line';
import { isInLoader } from '../analysis/cpu-costs';
import { type Finding, hasFinding } from '../analysis/findings';
import { toScreenText } from '../common/screen-text';
import type { LayoutKit } from '../parts/layout-kit';
import type { Words } from '../words';
import { formatCounted, formatWholePercent } from '../words/figures';
import type { TextFormatter } from '../words/placeholders';
import { type ListedLine, listLinesByImportance } from './listed-lines';
import type { ProfileStory } from './profile';

/** A batch of matrix products. Each side is given as its rows and its columns. */
export interface Products {
  count: number;
  sides: number[][];
}

export interface LineStory extends CostlyLine {
  /** The lines for a listing, the most important first. */
  listed: ListedLine[];
  /** The loop that holds the call up, if the line is in one or hides one. */
  slowLoop?: Finding<'python-loop'>;
  /** The tiny products that the line computes, where their shapes are the cause. */
  products?: Products;
  /** The key of the texts that say what the line does. */
  key: keyof Words['profile']['line']['cases'];
  say: TextFormatter;
}

function findTinyProducts({ why }: CostlyLine, main?: Finding): Products | undefined {
  if (why !== 'gpu' || main?.code !== 'far-from-limit' || !main.isTinyProducts) return undefined;
  const batches = main.work.shapes?.filter((shape) => shape.length === 3).slice(-2) ?? [];
  const count = batches[0]?.[0];
  return count && batches.length === 2 ? { count, sides: batches.map((shape) => shape.slice(1)) } : undefined;
}

function chooseLoopKey({ hides, waits, rounds }: Finding<'python-loop'>): LineStory['key'] {
  if (hides) return 'hiddenLoop';
  return waits >= rounds ? 'waitingRounds' : 'rounds';
}

function chooseLineKey(
  { why, under, isCause, uploads }: CostlyLine,
  profile: ProfileStory,
): LineStory['key'] {
  const { pace, main, cures } = profile.diagnosis;
  if (why === 'gpu') return isCause ? 'gpu' : 'costliest';
  if (why === 'cpu' && main?.code === 'cpu-tensors') return uploads ? 'cpuUploads' : 'cpuTensors';
  if (why === 'waits' && pace === 'waits') return 'loop';
  if (why === 'waits') return main?.cause === 'pageable-copy' ? 'copy' : 'waits';
  if (why === 'slow-runs') return hasFinding(profile, 'compiling') ? 'compiles' : 'stalls';
  if (hasFinding(profile, 'debug-mode')) return 'anomaly';
  if (isInLoader({ under }) && cures[0]?.code === 'keep-workers') return 'restart';
  if (under === 'loader') return 'loader';
  if (under === 'loader-workers') return 'workers';
  if (pace === 'launches') return 'launches';
  return isCause ? 'busy' : 'busiest';
}

export function buildLineStory(profile: ProfileStory, { words, sayWith }: LayoutKit): LineStory | undefined {
  const { line, main } = profile.diagnosis;
  if (!line) return undefined;
  const slowLoop = line.why === 'cpu' && main?.code === 'python-loop' ? main : undefined;
  const products = findTinyProducts(line, main);
  const key = slowLoop ? chooseLoopKey(slowLoop) : products ? 'products' : chooseLineKey(line, profile);
  // A loop that the line hides starts in the line itself, so no other loop is listed to take the blame.
  const loop = slowLoop?.start ?? line.loops.find(({ runs = 0 }) => runs > 1);
  const times = slowLoop?.rounds ?? (key === 'cpuUploads' ? line.uploads : line.waits);
  const listed = listLinesByImportance(line, loop, profile.lines, words);
  return {
    ...line,
    // The cover gives a copy's share of the GPU's time. Its share of the CPU's would seem to contradict that.
    listed: key === 'copy' ? listed.slice(0, 1).map((it) => ({ ...it, share: 0, figure: '' })) : listed,
    slowLoop,
    products,
    key,
    say: sayWith({
      ...profile.figures,
      share: formatWholePercent(line.share),
      times: formatCounted(times ?? 1, 'times', words),
      top: slowLoop?.hides && toScreenText(slowLoop.hides.name.replace(/^aten::/, '')),
      products: products && formatCounted(products.count, 'products', words),
      size: products?.sides[0]?.join('×'),
    }),
  };
}
