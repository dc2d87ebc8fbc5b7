// The act "line" shows the user's own code, lit by its cost. Under it goes what the costly line does: its part of
// the call's lanes, its tiny shapes, or the runs that it makes slow.
import type { Mark } from '../../../parts/drawing';
import type { Box } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import type { LineStory } from '../../../story/line';
import type { ProfileStory } from '../../../story/profile';
import type { Story } from '../../../story/story';
import { defineAct } from '../../act';
import { type Illustration, IllustrationView, layOutIllustration } from '../../scenes/illustration';
import { drawSlowRuns } from '../../scenes/slow-runs';
import { drawLanes } from './lanes';
import { canListEssentials, drawListing } from './listing';
import { drawProducts } from './products';

const CUES = { light: [1, 2.25], beam: [2.33, 3], play: [2.83, 4.5], verdict: [4.5, 4.83] } as const;
/** The listing leaves at least this many pixels for the picture under it. */
const MIN_PICTURE_HEIGHT = 212;
const SHARE_COLORS = { cpu: 'cpu', gpu: 'gpu', waits: 'timer', 'slow-runs': 'timer' } as const;

function drawEffect(profile: ProfileStory, line: LineStory, source: Box, room: Box, kit: LayoutKit): Mark[] {
  if (line.products) return drawProducts(line.products, room, kit);
  if (line.why === 'slow-runs') return drawSlowRuns(profile, { ...room, top: room.top + 30 }, kit);
  return drawLanes(profile, line, source, room, kit);
}

/** Draws the listing, and the picture under it. Only a costly line that needs all of the room goes without one. */
function drawLine(profile: ProfileStory, line: LineStory, room: Box, kit: LayoutKit) {
  const { listed, why, say } = line;
  // A line's time on the GPU includes its part of the backward pass.
  const shares = why === 'gpu' && profile.stepPhases ? 'withBackward' : why;
  const options = { color: SHARE_COLORS[why], heading: say((texts) => texts.profile.line.shares[shares]) };
  const listingRoom = { ...room, bottom: room.bottom - MIN_PICTURE_HEIGHT };
  const isCrowded = !canListEssentials(listed, listingRoom);
  const { panel, costlyBox, marks } = drawListing(listed, isCrowded ? room : listingRoom, options, kit);
  const effect = isCrowded ? [] : drawEffect(profile, line, costlyBox, { ...room, top: panel.bottom }, kit);
  return { panel, marks: [...marks, ...effect] };
}

function illustrateLine(
  { profile, getLine }: Story,
  kit: LayoutKit,
): (Illustration & { panel: Box }) | undefined {
  const line = getLine();
  if (!profile || !line) return undefined;
  const { stage, cover } = kit.layout;
  const essentials = { ...line, listed: line.listed.filter(({ role }) => role !== 'other') };
  const coverRoom = { ...cover.bars, top: cover.fact.bottom + 14, bottom: cover.bars.bottom + 26 };
  return {
    ...drawLine(profile, line, { ...stage, top: stage.top - 16 }, kit),
    cues: CUES,
    coverMarks: drawLine(profile, essentials, coverRoom, kit).marks,
    pickTexts: ({ profile: { line: texts } }) => ({ title: texts.title, ...texts.cases[line.key] }),
    say: line.say,
  };
}

function layOutLineAct(illustration: Illustration & { panel: Box }) {
  // Lanes would cross the code on their way from the act before, so this picture fades in whole.
  const act = layOutIllustration('The line', illustration, {});
  return { ...act, seconds: 9, leaves: { listing: { panel: illustration.panel, lines: [] } } };
}

export const line = defineAct({
  needs:
    'a measurement that shows which line of your code costs the most. A trace or a built-in workload has no lines',
  measuredAs: 'torch',
  select: illustrateLine,
  layOut: layOutLineAct,
  View: IllustrationView,
});
