// Names the members of a ranking. Each bar gets what tells its run from the others, and the footer gets what all share.
// For example, "ResNet-50, fp32" and "ResNet-50, bf16" become the bars "fp32" and "bf16" over the footer "ResNet-50".
import { SEPARATOR, shortenGpuName } from '../parts/footer';
import type { Run } from '../recording/run';
import type { Words } from '../words';
import { fillValue } from '../words/placeholders';
import { listDistinctNames } from './names';

const PART_SEPARATOR = ', ';

/** Splits each run's name at its commas. Runs of one name and different sizes get their size as a last part. */
function splitNames(runs: Run[], { labels }: Words): string[][] {
  const names = listDistinctNames(runs);
  return runs.map(({ workload: { size, items } }, index) => {
    const parts = (names[index] ?? '').split(PART_SEPARATOR);
    const namesakes = runs.filter((_, other) => names[other] === names[index]);
    if (!size || namesakes.every((run) => run.workload.size === size)) return parts;
    return [...parts, `${labels[items === size ? 'batch' : 'size']} ${size}`];
  });
}

export function nameRankedRuns(runs: Run[], words: Words): { barNames: string[]; sharedName: string } {
  const partsByRun = splitNames(runs, words);
  const sharedParts = partsByRun[0]?.filter((part) => partsByRun.every((it) => it.includes(part))) ?? [];
  const hasOneName = partsByRun.every((parts) => parts.length === sharedParts.length);
  const gpus = runs.map(({ device }) => shortenGpuName(device.name));
  const hasOneGpu = new Set(gpus).size === 1;

  const names = partsByRun.map((parts, index) => {
    const ownParts = parts.filter((part) => !sharedParts.includes(part));
    const name = ownParts.join(PART_SEPARATOR) || parts.join(PART_SEPARATOR);
    if (hasOneGpu) return name;
    const gpu = gpus[index] ?? '';
    return hasOneName ? gpu : `${gpu}${SEPARATOR}${name}`;
  });
  // Runs that still have the same name are numbered.
  const barNames = names.map((name, index) => {
    if (names.indexOf(name) === names.lastIndexOf(name)) return name;
    const ordinal = names.slice(0, index + 1).filter((it) => it === name).length;
    const numberLabel = fillValue(words.labels.measurement, String(ordinal));
    return hasOneName && hasOneGpu ? numberLabel : `${name}${PART_SEPARATOR}${numberLabel}`;
  });
  return { barNames, sharedName: sharedParts.join(PART_SEPARATOR) };
}
