import type { Run } from '../../run';
import { formatNumber } from '../../../common/units';
import { type Finding, finding } from './finding';

const OUTPUT_DIFFERS = finding(
  'output-differs',
  "The timed calls' output differs from a synchronous reference, so the times may be those of wrong work.",
  { code: 'find-race' },
);

const NOT_FINITE = {
  nan: finding(
    'not-finite',
    'The result holds NaN, so the timing may be of garbage, which draws less power and can run faster.',
    { code: 'check-inputs' },
  ),
  infinity: finding(
    'not-finite',
    'The result holds infinity, so the timing may be of garbage.',
    'A mask holds it on purpose. Otherwise look for an overflow, or for inputs that the call overwrites.',
  ),
};

export const NO_GPU_WORK = finding(
  'no-gpu-work',
  'No kernel, copy or fill ran: the model or its input is still on the CPU.',
  { code: 'move-to-gpu' },
);

function autogradOn({ autograd, memory }: Run): Finding[] {
  if (!autograd?.graph || autograd.backward !== false) return [];
  const peak = memory ? ` The call takes ${formatNumber(memory.callMiB)} MiB.` : '';
  const fact =
    'The result carries an autograd graph and no backward pass ran, so activations are kept for nothing.' +
    (autograd.training ? ' A module is in training mode.' : '') +
    peak;
  return [finding('autograd-on', fact, { code: autograd.training ? 'eval-no-grad' : 'no-grad' })];
}

/** Findings from what the call returned. */
export function resultFindings(run: Run): Finding[] {
  const { check, notFinite } = run.output ?? {};
  return [
    ...(check === 'differs' ? [OUTPUT_DIFFERS] : []),
    ...(notFinite ? [NOT_FINITE[notFinite]] : []),
    ...autogradOn(run),
  ];
}
