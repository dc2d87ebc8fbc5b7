// The act "operators" shows where the GPU's time goes. The work in the GPU's lane closes up, takes the colour
// of its group (such as matrix products), and falls into one bar for each group.
import { BarRow, layOutBarRows } from '../../../parts/bar-rows';
import { tint } from '../../../parts/colors';
import { stagger } from '../../../parts/drawing';
import { type Box, inset, lerp, progressBetween, sliceLeft } from '../../../parts/geometry';
import { Lanes, layOutLanes } from '../../../parts/lanes';
import type { LayoutKit } from '../../../parts/layout-kit';
import { easeInOut, fadeInAfterMorph, lerpBox } from '../../../parts/motion';
import { RectBatch } from '../../../parts/shapes';
import { useTheme } from '../../../parts/theme';
import { TRACK_PADDING } from '../../../parts/timeline/time-axis';
import { mergeStreams } from '../../../parts/timeline/drawn-call';
import type { ProfileStory } from '../../../story/profile';
import type { SharesStory } from '../../../story/shares';
import type { Story } from '../../../story/story';
import { formatVerdictTexts } from '../../../words/placeholders';
import { defineAct, type Handover, OPENING_CUES, type ViewProps } from '../../act';
import { cutIntoStrips, type WorkStrip } from './strips';

const CUES = {
  ...OPENING_CUES,
  pack: [0.58, 1.08],
  paint: [0.83, 1.58],
  gather: [1.58, 3.83],
  verdict: [3.83, 4.17],
} as const;

const LANE_HEIGHT = 112;
const GAP = 20;
/** One group gathers in this share of the cue `gather`. */
const GROUP_DURATION = 0.5;
/** Its name and figure then fade in, in this share of the cue. */
const NAMING_DURATION = 0.125;
/** One strip falls in this share of its group's time. */
const FALL_DURATION = 0.7;
/** Neighbouring strips overlap by this many pixels, so that no seam shows between them. */
const STRIP_OVERLAP = 0.7;

interface Operators {
  profile: ProfileStory;
  shares: SharesStory;
}

function selectOperators({ profile, getShares }: Story): Operators | undefined {
  if (!profile?.operators.length) return undefined;
  const shares = getShares();
  return shares && { profile, shares };
}

function layOutOperatorsAct({ profile, shares }: Operators, kit: LayoutKit, previous: Handover) {
  const { stage } = kit.layout;
  const { groups, key, say } = shares;

  // One or two bars leave room for a taller lane.
  const height = LANE_HEIGHT * (groups.length > 2 ? 1 : 2);
  const top = stage.top - 8;
  // Lanes are laid out in pairs. The CPU's lane is put above the stage, and dropped.
  const [, lane] = layOutLanes({ ...stage, top: top - height, bottom: top + height }, 1, 0, kit);
  const rows = layOutBarRows(groups, { ...stage, top: lane.track.bottom + GAP }, kit);
  const strips = cutIntoStrips(mergeStreams(profile.call).streams[0], profile.call.end, shares, lane.track);

  const titleKey = profile.stepPhases && profile.diagnosis.pace === 'gpu' ? 'stepTitle' : 'title';
  const captions = {
    tone: 'info',
    title: say((texts) => texts.profile.operators[titleKey]),
    ...formatVerdictTexts(say, (texts) => texts.profile.work[key]),
  } as const;
  return {
    name: 'The operators',
    seconds: 8,
    cues: CUES,
    captions,
    scene: { from: previous.lanes?.[1], lane, strips, rows },
    leaves: { lanes: [lane, lane] },
  };
}

function placeStrip(box: Box, [from, to]: WorkStrip['packed']): Box {
  return {
    ...box,
    left: lerp(box.left, box.right, from),
    right: lerp(box.left, box.right, to) + STRIP_OVERLAP,
  };
}

function OperatorsView({ scene, cues }: ViewProps<typeof layOutOperatorsAct>) {
  const theme = useTheme();
  const { from, lane, strips, rows } = scene;
  const track = lerpBox((from ?? lane).track, lane.track, easeInOut(cues.rearrange));
  const room = inset(track, TRACK_PADDING.x, TRACK_PADDING.y);
  const placeOnLane = (strip: WorkStrip) =>
    lerpBox(placeStrip(room, strip.inCall), placeStrip(room, strip.packed), easeInOut(cues.pack));
  // The paint sweeps across the lane from left to right.
  const isPainted = ({ packed: [start] }: WorkStrip) => start < cues.paint;

  const groups = rows.map((row, index) => {
    // The bars fill from the bottom up, and each is named once it is full, so that no strip falls across a label.
    const [, start = 0, end = 1] = stagger('gather', rows.length - 1 - index, rows.length, GROUP_DURATION);
    const progress = cues.gather * (1 + NAMING_DURATION);
    // The group "rest" is drawn paler than the named ones.
    const strength = row.lane.color === 'faint' ? 0.5 : 1;
    return {
      row,
      ownStrips: strips.filter((strip) => strip.group === index),
      color: tint(theme[row.lane.color], strength, theme.panel),
      gathered: progressBetween(progress, start, end),
      named: progressBetween(progress, end, end + NAMING_DURATION),
    };
  });
  return (
    <>
      <Lanes lanes={[lane]} from={from && [from]} morph={cues.rearrange} />
      <g opacity={from?.names.length ? 1 : fadeInAfterMorph(cues.rearrange)}>
        <RectBatch boxes={strips.filter((strip) => !isPainted(strip)).map(placeOnLane)} color={theme.gpu} />
        {groups.map(({ ownStrips, color }, index) => (
          <RectBatch key={index} boxes={ownStrips.filter(isPainted).map(placeOnLane)} color={color} />
        ))}
      </g>
      {groups.map(({ row, color, gathered, named }, index) => (
        <BarRow
          key={index}
          row={row}
          fill={color}
          morph={progressBetween(cues.paint, 0, 0.6)}
          filled={gathered < 1 ? 0 : undefined}
          nameOpacity={named}
          figureOpacity={named}
        />
      ))}
      {groups.map(({ row, ownStrips, color, gathered }, index) => {
        const bar = sliceLeft(row.lane.track, row.lane.filled ?? 0);
        const falling = ownStrips.map((strip) => {
          const start = (1 - FALL_DURATION) * strip.inBar[0];
          const fallen = easeInOut(progressBetween(gathered, start, start + FALL_DURATION));
          return lerpBox(placeOnLane(strip), placeStrip(bar, strip.inBar), fallen);
        });
        return gathered > 0 && gathered < 1 && <RectBatch key={index} boxes={falling} color={color} />;
      })}
    </>
  );
}

export const operators = defineAct({
  needs: "a trace, or a measurement with a timeline of the GPU's work, which the torch probe records",
  measuredAs: 'timeline',
  select: selectOperators,
  layOut: layOutOperatorsAct,
  View: OperatorsView,
});
