// Lays out the acts of a video, one after the other.
import { ExpectedError } from '../common/errors';
import { type CaptionsScene, layOutCaptions } from '../parts/captions';
import type { CoverScene } from '../parts/cover';
import { findFinalLanes } from '../parts/drawing';
import type { LayoutKit } from '../parts/layout-kit';
import type { Story } from '../story/story';
import type { Act, Handover } from './act';
import { type ActName, ACTS, parseActName } from './acts';
import { layOutCardAct, type PreparedCard } from './acts/card/act';

/** An act in its place in a storyboard. `kind` tells `Frame` which view draws it. */
export type StagedAct = Act & { kind: ActName | 'card'; captionsScene: CaptionsScene };

/** An item of the `acts` prop: the name of an act, or a card that the author wrote. */
export type ActRequest = string | PreparedCard;

/** Returns what an act would show, or nothing if the story lacks it. */
export type SelectContent = (act: ActName) => unknown;

/** Each act's content is selected once, because an illustration is costly, and the cover and the post use it too. */
export function createContentSelector(story: Story, kit: LayoutKit): SelectContent {
  const cache = new Map<ActName, unknown>();
  return (act) => {
    if (!cache.has(act)) cache.set(act, ACTS[act].select(story, kit));
    return cache.get(act);
  };
}

/** Saved props must still play if this version no longer finds their cause or cure, so such acts are left out. */
export function dropUnsupportedAdvice(
  requests: ActRequest[],
  selectContent: SelectContent,
  warnings: Set<string>,
  arePropsSaved?: boolean,
): ActRequest[] {
  const names = requests.filter((request) => typeof request === 'string').map(parseActName);
  const unsupported = names.filter((name) => ACTS[name].showsDiagnosis && !selectContent(name));
  // A user who has just asked for these acts and no others gets the error that says what they need.
  if (unsupported.length === requests.length && !arePropsSaved) return requests;
  for (const name of unsupported)
    warnings.add(`The act "${name}" is left out. It needs ${ACTS[name].needs}.`);
  return requests.filter((request) => !unsupported.some((name) => name === request));
}

function layOutAct(
  request: ActRequest,
  selectContent: SelectContent,
  kit: LayoutKit,
  previous: Handover,
): Omit<StagedAct, 'captionsScene'> {
  if (typeof request !== 'string') return { kind: 'card', ...layOutCardAct(request, kit, previous) };
  const kind = parseActName(request);
  const content = selectContent(kind);
  if (!content) throw new ExpectedError(`The act "${request}" needs ${ACTS[kind].needs}.`);
  return { kind, ...ACTS[kind].layOut(content, kit, previous) };
}

/** Each act is handed what the act before it, or the cover, has left on the screen. */
export function layOutActs(
  requests: ActRequest[],
  selectContent: SelectContent,
  cover: CoverScene,
  kit: LayoutKit,
): StagedAct[] {
  let previous: Handover = {
    lanes: cover.picture ? findFinalLanes(cover.picture) : cover.bars.map((bar) => bar.lane),
  };
  return requests.map((request) => {
    const { leaves = {}, ...act } = layOutAct(request, selectContent, kit, previous);
    previous = leaves;
    return { ...act, captionsScene: layOutCaptions(act.captions, kit, act.verdictBox) };
  });
}
