import type { Breakdown } from '../measurement/analysis/breakdown';
import { HELD_SHARE } from '../measurement/analysis/clocks';
import type { Diagnosis } from '../measurement/analysis/diagnosis';
import { wholePercent } from '../words/report/phrases';
import type { GpuShares, OperatorShare } from '../measurement/analysis/operators';
import { formatDuration } from '../common/units';
import { line, type VerdictLine } from './table';
import { CPU_PARTS } from './work-tables';

const OPERATORS_NAMED = 3;
const TYPE_NAMES: Record<string, string> = {
  float: 'fp32',
  double: 'fp64',
  'c10::Half': 'fp16',
  'c10::BFloat16': 'bf16',
};

/** Such as "bf16 4096×1024 by 1024×50257". Nothing where the shapes were not recorded. */
export function inputsOf({ shapes = [], types = [] }: OperatorShare): string {
  const tensors = shapes
    .flatMap((shape, at) => (shape.length > 1 ? { shape, type: types[at] ?? '' } : []))
    .slice(0, 2);
  const type = tensors[0]?.type ?? '';
  const name = Object.hasOwn(TYPE_NAMES, type) ? TYPE_NAMES[type] : type.replace('c10::', '');
  return [name, [...new Set(tensors.map((it) => it.shape.join('×')))].join(' by ')].filter(Boolean).join(' ');
}

function gpuTime({ busyMs, idleMs, idleShare }: Breakdown, { pace }: Diagnosis): string {
  if (busyMs === 0) return 'No work.';
  const idle = idleShare >= 0.005 && `idle for ${formatDuration(idleMs)} (${wholePercent(idleShare)})`;
  return `Busy for ${formatDuration(busyMs)}, ${idle || 'all of the time'}.${pace === 'gpu' ? ' It sets the pace.' : ''}`;
}

function cpuTime({ cpu, totalMs }: Breakdown): string | undefined {
  if (!cpu) return undefined;
  const heldMs = cpu.launchMs + cpu.waitMs + cpu.otherMs;
  const parts = CPU_PARTS.filter(({ key }) => cpu[key] > heldMs / 100);
  const text = parts.map(({ key, phrase }) => `${formatDuration(cpu[key])} ${phrase}`).join(', ');
  return text && `${text}${heldMs < HELD_SHARE * totalMs ? '; free for the rest' : ''}.`;
}

function costliest(operators: OperatorShare[]): string | undefined {
  const named = operators.slice(0, OPERATORS_NAMED).flatMap((it, rank) => {
    const inputs = rank === 0 && inputsOf(it);
    return it.share < 0.01
      ? []
      : `${it.name} ${wholePercent(it.share)}${inputs ? ` (the costliest is ${inputs})` : ''}`;
  });
  return named.length > 0 ? `The GPU's time goes to ${named.join(', ')}.` : undefined;
}

/** Where the time of one call goes. */
export function timeLines(
  breakdown: Breakdown,
  { operators, stepPhases, diagnosis }: GpuShares & { diagnosis: Diagnosis },
): VerdictLine[] {
  const phases = stepPhases?.map(
    ({ name, sumMs, share }) => `${name} ${formatDuration(sumMs)} (${wholePercent(share)})`,
  );
  return [
    ...line('GPU', gpuTime(breakdown, diagnosis)),
    ...line('Work', costliest(operators)),
    ...line('Phases', phases && `On the GPU: ${phases.join(', ')}.`),
    ...line('CPU', cpuTime(breakdown)),
  ];
}
