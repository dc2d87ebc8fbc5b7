// The sentence that names a line of the user's code, and says in counts what it does.
import type { CostlyLine } from '../../analysis/costly-line';
import { isBatchedProduct } from '../../analysis/findings/operator-rows';
import type { SourceLine } from '../../recording/schema/lines';
import type { OperatorTotal } from '../../recording/timeline';
import { type CallNoun, formatEnglishList, formatOperatorInputs } from './phrases';
import { formatAmount, formatCountedNoun, formatRoundedPercent } from './quantities';

/** Work on CPU tensors is mentioned from this share of a line's time. */
const MENTIONED_SHARE = 0.25;

export const formatPlace = ({ file, line }: SourceLine) => `${file}:${line}`;

export const formatTimes = (count: number) => (count === 1 ? 'once' : formatCountedNoun(count, 'time'));

/** Writes "calls ResNet 64 times on a batch of 1". */
function describeModelCalls({ name, calls, batch }: NonNullable<CostlyLine['model']>): string {
  return `calls ${name} ${formatTimes(calls)}${batch === undefined ? '' : ` on a batch of ${formatAmount(batch)}`}`;
}

/** Writes "8,388,608 products of 4×4 by 4×1", or "aten::mm on bf16 4096×1024 by 1024×512". */
function describeOperator(row: OperatorTotal): string | undefined {
  const [[products = 0, ...left] = [], [, ...right] = []] =
    row.shapes?.filter((shape) => shape.length === 3).slice(-2) ?? [];
  if (isBatchedProduct(row) && right.length > 0)
    return `${formatCountedNoun(products, 'product')} of ${left.join('×')} by ${right.join('×')}`;
  return row.operator && [row.operator, formatOperatorInputs(row)].filter(Boolean).join(' on ');
}

function describeShare(line: CostlyLine, call: CallNoun): string {
  const { why, share, waits = 1, inside, model, operator, cpuShare } = line;
  const percent = formatRoundedPercent(share);
  const addPlace = (text: string, place?: string) => (place ? `${text}, in ${place}` : text);
  switch (why) {
    case 'gpu':
      return addPlace(`takes ${percent} of the GPU's time`, operator && describeOperator(operator));
    case 'cpu':
      if (share > cpuShare) return `takes ${percent} of the CPU's time, with the functions that it calls`;
      // The innermost function of a whole model says less than how often the model ran.
      return addPlace(`takes ${percent} of the CPU's time`, model ? undefined : inside);
    case 'slow-runs':
      return addPlace(`takes ${percent} of the CPU's time in the slow runs`, inside);
    case 'waits': {
      const launches = share === cpuShare ? ', its launches included' : '';
      return addPlace(
        `waits for the GPU ${formatTimes(waits)} and takes ${percent} of the ${call}${launches}`,
        inside,
      );
    }
  }
}

function listCounts(line: CostlyLine, call: CallNoun): string[] {
  const { why, runs = 0, model, cpuMs, cpuTensorMs = 0, kernels = 0, kernelShare = 0, uploads, waits } = line;
  if (why === 'slow-runs') return [];
  const isOnCpu = why !== 'gpu';
  const counts = [
    runs > 1 && `runs ${formatTimes(runs)} a ${call}`,
    model && describeModelCalls(model),
    isOnCpu && cpuTensorMs > MENTIONED_SHARE * cpuMs && 'computes on CPU tensors',
    kernels > 1 &&
      `launches ${formatCountedNoun(kernels, 'kernel')} (${formatRoundedPercent(kernelShare)} of all)`,
    uploads ? `uploads ${formatTimes(uploads)}` : undefined,
    waits && why !== 'waits' && waits !== uploads ? `waits for the GPU ${formatTimes(waits)}` : undefined,
  ];
  return counts.filter((count) => typeof count === 'string');
}

/** Writes "train.py:30 takes 60% of the CPU's time. It runs 64 times a call: image = load(path)". */
export function describeCostlyLine(line: CostlyLine, call: CallNoun): string {
  const subject = line.isCause ? formatPlace(line) : `The costliest line, ${formatPlace(line)},`;
  const counts = listCounts(line, call);
  const doing = counts.length > 0 ? `. It ${formatEnglishList(counts)}` : '';
  return `${subject} ${describeShare(line, call)}${doing}${line.text ? `: ${line.text.trim()}` : '.'}`;
}
