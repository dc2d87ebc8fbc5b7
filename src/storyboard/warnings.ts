// Warnings that only the finished list of acts can give.
import { listCaptionTexts } from '../parts/captions';
import type { Act } from './act';
import { type ActName, ACTS } from './acts';
import { CHARACTERS_PER_SECOND, type Schedule } from './schedule';
import { FORWARD_CALL } from '../story/run';
import type { Story } from '../story/story';

/** Names each act that is too short to read. */
export function listReadingTimeWarnings(acts: Act[], { acts: frames, fps }: Schedule): string[] {
  return frames.flatMap(({ from, to }, index) => {
    const captions = acts[index]?.captions;
    const length = captions ? listCaptionTexts(captions).join('').length : 0;
    const most = Math.floor(((to - from) / fps) * CHARACTERS_PER_SECOND);
    return length > most
      ? [`Act ${index + 1} has ${length} characters, and a viewer can read ${most} in its time.`]
      : [];
  });
}

/** Names each prop that was given and that the film does not show. */
export function listUnusedPropWarnings(
  props: { code: string; versus?: unknown; versusName?: string; codeChange?: Record<string, string> },
  versusFile: string | undefined,
  { film, pair, change }: Story,
  acts: { kind: ActName | 'card' }[],
): string[] {
  const played = acts.map(({ kind }) => kind).filter((kind) => kind !== 'card');
  const needsPair = (act: ActName) => ['pair', 'pairOrSweep'].includes(ACTS[act].measuredAs ?? '');
  const showsPair = pair && (film === 'comparison' || played.some(needsPair));
  const showsChange = pair && (film === 'comparison' || played.includes('change'));
  const showsCode =
    film === 'explainer' ||
    played.some((act) => act === 'timer' || act === 'events') ||
    change?.source === 'switch' ||
    change?.source === 'trial';
  const { before = '', after = '' } = props.codeChange ?? {};
  return [
    !showsCode && props.code !== FORWARD_CALL && 'the timed line, so --code or the "code" prop',
    !showsPair &&
      Boolean(versusFile ?? props.versus) &&
      'a before and after, so --versus or the "versus" prop',
    !showsPair && props.versusName && 'a before and after, so --versus-name or the "versusName" prop',
    !showsChange && (before + after).trim() && 'the change in a before and after, so the "codeChange" prop',
  ].flatMap((unused) => (unused ? `This film does not show ${unused} is ignored.` : []));
}
