// Lets `regenerate` refuse a film or an act that its measurement could never fill, before it spends the GPU's time.
// test/cli/regenerate-command.test.ts checks these predictions against the acts themselves.
import { UsageError } from '../common/errors';
import { mapDefined } from '../common/map-defined';
import type { MeasurementKind } from '../storyboard/act';
import { ACTS, parseActName } from '../storyboard/acts';
import { checkCardPlaceholders } from '../storyboard/acts/card/text';
import { checkCardsFitPost } from '../storyboard/post/cards';
import { MAX_SERIES_LENGTH } from '../story/build-series-story';
import { listCards, type Props } from '../props/props';
import { FILMS } from '../storyboard/films';
import type { MeasurePlan } from '../probe/runner';

/** Throws if no result of `plan` could fill the film and the acts that `props` ask for. */
export function checkPlanSuitsFilm({ source, sizes, options }: MeasurePlan, props: Props): void {
  const { film, acts = [], versus, entry = 1 } = props;
  if (sizes.length > MAX_SERIES_LENGTH)
    throw new UsageError(`A curve shows up to ${MAX_SERIES_LENGTH} sizes, and --size has ${sizes.length}.`);
  if (entry > 1) throw new UsageError(`A new measurement has no entry ${entry}. Remove the "entry" prop.`);
  const isSweep = sizes.length > 1;
  const isPair = !isSweep && (versus || options.tune);
  const needs: Record<MeasurementKind, [isMet: unknown, advice: string]> = {
    pair: [isPair, 'a pair: add --versus or --tune'],
    sweep: [isSweep, 'a sweep: give --size several values'],
    pairOrSweep: [isPair || isSweep, 'a pair or a sweep: add --versus, --tune or more sizes'],
    trials: [options.tune, 'trials: add --tune'],
    apart: [false, 'variants that were measured apart: use measure, and then render --series'],
    torch: [source === 'torch', 'a measurement by the PyTorch probe: use --source torch'],
    timeline: [source === 'torch' && !options.nsight, 'a timeline: use --source torch, without --nsight'],
  };
  function check(asked: string, { measuredAs }: { measuredAs?: MeasurementKind }): void {
    if (!measuredAs) return;
    const [isMet, advice] = needs[measuredAs];
    if (!isMet) throw new UsageError(`The ${asked} needs ${advice}.`);
  }
  if (film) check(`film "${film}"`, FILMS[film]);
  for (const act of acts) if (typeof act === 'string') check(`act "${act}"`, ACTS[parseActName(act)]);
  for (const { after, before } of props.cards ?? []) mapDefined(after ?? before, parseActName);
  listCards(props).forEach(checkCardPlaceholders);
  checkCardsFitPost(listCards(props), props.channel);
}
