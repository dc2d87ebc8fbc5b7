import { ticks } from 'd3-array';
import { formatDuration } from '../../../common/units';
import type { Clock } from '../../../recording/run';
import { type Box, inset, lerp } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { Lanes } from '../../../parts/lanes';
import { fadeInAfterMorph } from '../../../parts/motion';
import { Swarm, layOutSwarm } from '../../../parts/scatter';
import { Stroke } from '../../../parts/shapes';
import { useTheme } from '../../../parts/theme';
import { STYLE } from '../../../parts/typography/faces';
import { Texts } from '../../../parts/typography/text';
import { formatVerdictTexts, fillValue } from '../../../words/placeholders';
import { defineAct, type Handover, OPENING_CUES, type ViewProps } from '../../act';
import { SideHeading, layOutSideRows } from '../../scenes/side-rows';
import { mapBoth, NEEDS_PAIR, type PairStory } from '../../../story/pair';

const CUES = { ...OPENING_CUES, runs: [0.58, 2.5], median: [2.5, 2.83], verdict: [2.83, 3.17] } as const;

/** A narrower axis would make a trifle look large, and need a fourth digit. */
const LEAST_SPAN = 0.06;
/** For slow outliers, the axis grows by at most this share of the ordinary runs' range. */
const TAIL_ROOM = 0.6;
/** Half of the widest tick's label. */
const PADDING = 76;
const NOTE_HEIGHT = 44;

function rangeOf(clocks: Clock[]): [low: number, high: number] {
  const low = Math.min(...clocks.map(({ min }) => min));
  const usual = Math.max(...clocks.map(({ p95 }) => p95));
  const high = Math.min(Math.max(...clocks.map(({ max }) => max)), usual + (usual - low) * TAIL_ROOM);
  const margin = Math.max(0, high * LEAST_SPAN - (high - low)) / 2;
  return [low - margin, Math.max(high + margin, 0.001)];
}

/** Every run of both sides on one axis, to show whether the difference is more than noise. */
function samplesAct(subject: PairStory, kit: LayoutKit, previous: Handover) {
  const { sides, wording: story, say, unit } = subject;
  const { layout, typesetter, words } = kit;
  const [low, high] = rangeOf(sides.map(({ clock }) => clock));
  const across = inset(layout.stage, PADDING * layout.typeScale);
  const xOf = (ms: number) => lerp(across.left, across.right, (ms - low) / (high - low));

  const rows = mapBoth(layOutSideRows(sides, kit), (row, at) => {
    const { color, body } = row;
    const { clock, run, count } = sides[at];
    const runs = run.sampleCount;
    const beyond = clock.samples?.filter((ms) => ms > high).length;
    const line: Box = { ...inset(body, 22, 6), bottom: body.top + NOTE_HEIGHT };
    const what = clock.samples && runs ? words.counts.runs(count(runs), runs) : words.evidence.range;
    return {
      ...row,
      panel: { track: body, color, names: [] },
      from: previous.sides?.slice(at, at + 1).map((lane) => ({ ...lane, names: [] })),
      swarm: layOutSwarm(clock, { ...across, top: line.bottom + 6, bottom: body.bottom - 18 }, xOf),
      // What the dots are, and how many lie past the edge.
      notes: [
        typesetter.line(what, STYLE.note, line),
        typesetter.line(beyond ? fillValue(words.labels.beyond, count(beyond)) : '', STYLE.note, line, 'end'),
      ],
    };
  });

  const under = { top: rows[1].body.bottom + 8, bottom: layout.stage.bottom };
  const style = { ...STYLE.plainLabel, size: 30 / layout.typeScale };
  const tick = (ms: number) => {
    const text = ms === 0 ? '0' : formatDuration(ms, words.notation, unit);
    return typesetter.line(text, style, { ...under, left: xOf(ms) - 100, right: xOf(ms) + 100 }, 'middle');
  };
  const marks = [5, 4, 3, 2].map((most) => ticks(low, high, most)).find((it) => it.length <= 5) ?? [];

  const isClear = story.noise.startsWith('beyond') && story.tone !== 'caution';
  const captions = {
    tone: isClear ? 'right' : story.tone,
    title: say((it) => it.comparison.noise.title),
    ...formatVerdictTexts(say, (it) => it.comparison.noise[story.noise]),
  } as const;
  return {
    name: 'The runs',
    seconds: 6.5,
    cues: CUES,
    captions,
    scene: { rows, ticks: marks.map(tick) },
    leaves: { sides: rows.map(({ panel }) => panel) },
  };
}

/** The GPU's lanes grow into panels, and the runs fall into them in the order in which they were timed. */
function SamplesView({ scene: { rows, ticks }, cues }: ViewProps<typeof samplesAct>) {
  const theme = useTheme();
  const arrived = fadeInAfterMorph(cues.rearrange);
  return (
    <>
      {rows.map((row, index) => {
        const { top, bottom } = row.swarm.range;
        const grid = ticks.map(({ x }) => `M${x} ${top}V${bottom + 16}`).join('');
        return (
          <g key={index} data-side={index}>
            <SideHeading row={row} named={row.from ? 1 : arrived} timed={row.from ? 1 : arrived} />
            <Lanes lanes={[row.panel]} from={row.from} morph={cues.rearrange} />
            <Stroke d={grid} color={theme.edge} width={2} strokeOpacity={arrived} />
            <Swarm scene={row.swarm} color={theme[row.color]} fallen={cues.runs} marked={cues.median} />
            <Texts labels={row.notes} color={theme.faint} opacity={cues.median} />
          </g>
        );
      })}
      <g data-part="axis">
        <Texts labels={ticks} color={theme.faint} opacity={arrived} />
      </g>
    </>
  );
}

export const samples = defineAct({
  needs: NEEDS_PAIR,
  measuredAs: 'pair',
  select: ({ pair }) => pair,
  layOut: samplesAct,
  View: SamplesView,
});
