// The warnings that can be given only once all the acts are known.
import { listCaptionTexts } from '../parts/captions';
import type { FileNames } from '../props/inline-files';
import type { Props } from '../props/props';
import { FORWARD_CALL } from '../story/run';
import type { Story } from '../story/story';
import type { StagedAct } from './act-sequence';
import { type ActName, ACTS } from './acts';
import { CHARACTERS_PER_SECOND, type Schedule } from './schedule';

/** Warns about each act that ends before a viewer can read its captions. */
export function listReadingTimeWarnings(acts: StagedAct[], schedule: Schedule): string[] {
  return schedule.acts.flatMap(({ from, to }, index) => {
    const captions = acts[index]?.captions;
    const length = captions ? listCaptionTexts(captions).join('').length : 0;
    const readableLength = Math.floor(((to - from) / schedule.fps) * CHARACTERS_PER_SECOND);
    if (length <= readableLength) return [];
    return `Act ${index + 1} has ${length} characters, and a viewer can read ${readableLength} in its time.`;
  });
}

const isAboutPair = (act: ActName) => ['pair', 'pairOrSweep'].includes(ACTS[act].measuredAs ?? '');

/** Warns about each prop that the author gave and that the video does not show. */
export function listUnusedPropWarnings(
  props: Props,
  files: FileNames,
  { film, pair, change }: Story,
  acts: StagedAct[],
): string[] {
  const actNames = acts.map(({ kind }) => kind).filter((kind) => kind !== 'card');
  const showsPair = pair && (film === 'comparison' || actNames.some(isAboutPair));
  const showsChange =
    (pair && film === 'comparison') || actNames.some((act) => act === 'change' || act === 'cure');
  const showsTimedLine =
    film === 'explainer' ||
    actNames.some((act) => act === 'timer' || act === 'events' || (act === 'call' && film !== 'profile')) ||
    change?.source === 'switch' ||
    change?.source === 'trial';
  const { before = '', after = '' } = props.codeChange ?? {};

  const warnings: string[] = [];
  const warn = (missing: string, setting: string) =>
    warnings.push(`This film does not show ${missing}, so ${setting} is ignored.`);
  if (!showsTimedLine && props.code !== FORWARD_CALL) warn('the timed line', '--code or the "code" prop');
  if (!showsPair && (files.versus ?? props.versus))
    warn('a before and after', '--versus or the "versus" prop');
  if (!showsPair && props.versusName) warn('a before and after', '--versus-name or the "versusName" prop');
  if (!showsChange && (before + after).trim())
    warn('the change in a before and after', 'the "codeChange" prop');
  return warnings;
}
