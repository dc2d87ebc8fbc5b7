// What `regenerate` can tell of a film before anything is measured. A test holds this to the acts themselves.
import { UsageError } from '../common/errors';
import { checkedActName } from '../films/acts';
import { MOST_POINTS } from '../films/door';
import type { Props } from '../films/props';
import type { Plan } from '../probe/runner';

/** Throws if no result of `plan` could fill the film and the acts that `props` ask for. */
export function refuseUnfilmable({ source, sizes, options }: Plan, props: Props): void {
  const { film, acts = [], versus, entry = 1 } = props;
  if (sizes.length > MOST_POINTS)
    throw new UsageError(`A curve shows up to ${MOST_POINTS} sizes, and --size has ${sizes.length}.`);
  if (entry > 1) throw new UsageError(`A new measurement has no entry ${entry}. Remove the "entry" prop.`);
  const isSweep = sizes.length > 1;
  const isPair = !isSweep && (versus || options.tune);
  const needs: [names: string[], isMet: unknown, what: string][] = [
    [['comparison', 'before', 'samples', 'changes', 'change'], isPair, 'a pair: add --versus or --tune'],
    [['after'], isPair || isSweep, 'a pair or a sweep: add --versus, --tune or more sizes'],
    [['series', 'curve'], isSweep, 'a sweep: give --size several values'],
    [['trials'], options.tune, 'trials: add --tune'],
    [['ranking'], false, 'variants that were measured apart: use measure, and then render --series'],
    [['profile', 'line', 'cure'], source === 'torch', "a record of the GPU's work: use --source torch"],
    [
      ['operators'],
      source === 'torch' && !options.nsight,
      'a timeline: use --source torch, without --nsight',
    ],
  ];
  const asked = acts.filter((it) => typeof it === 'string').map(checkedActName);
  for (const name of film ? [film, ...asked] : asked) {
    const what = needs.find(([names, isMet]) => names.includes(name) && !isMet)?.[2];
    if (what) throw new UsageError(`The ${name === film ? 'film' : 'act'} "${name}" needs ${what}.`);
  }
}
