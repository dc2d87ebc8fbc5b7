// The act "samples" draws every timed run of both sides of a pair as a dot on one axis, to show whether the
// difference between them is more than noise.
import { ticks } from 'd3-array';
import { formatDuration } from '../../../common/units';
import { inset, lerp } from '../../../parts/geometry';
import { Lanes } from '../../../parts/lanes';
import type { LayoutKit } from '../../../parts/layout-kit';
import { fadeInAfterMorph } from '../../../parts/motion';
import { layOutSwarm, Swarm } from '../../../parts/swarm';
import { Stroke } from '../../../parts/shapes';
import { useTheme } from '../../../parts/theme';
import { STYLE } from '../../../parts/typography/faces';
import { Texts } from '../../../parts/typography/text';
import type { Clock } from '../../../recording/run';
import { mapBoth, NEEDS_PAIR, type PairStory } from '../../../story/pair';
import { formatCounted, formatWholeNumber } from '../../../words/figures';
import { fillValue, formatVerdictTexts } from '../../../words/placeholders';
import { defineAct, type Handover, OPENING_CUES, type ViewProps } from '../../act';
import { layOutSideRows, SideHeading } from '../../scenes/side-rows';

const CUES = { ...OPENING_CUES, runs: [0.58, 2.5], median: [2.5, 2.83], verdict: [2.83, 3.17] } as const;

/**
 * The axis spans at least this share of its highest time. A narrower one would make a tiny difference look
 * large, and its ticks would need a fourth digit.
 */
const MIN_AXIS_SPAN = 0.06;
/** To show slow outliers, the axis grows by at most this share of the ordinary runs' range. */
const OUTLIER_ROOM = 0.6;
const HALF_TICK_WIDTH = 76;
const MAX_TICKS = 5;
const NOTE_HEIGHT = 44;

function chooseAxisRange(clocks: Clock[]): [lowMs: number, highMs: number] {
  const fastest = Math.min(...clocks.map((clock) => clock.min));
  const slowest = Math.max(...clocks.map((clock) => clock.max));
  const slowestOrdinary = Math.max(...clocks.map((clock) => clock.p95));
  const high = Math.min(slowest, slowestOrdinary + (slowestOrdinary - fastest) * OUTLIER_ROOM);
  const margin = Math.max(0, high * MIN_AXIS_SPAN - (high - fastest)) / 2;
  return [fastest - margin, Math.max(high + margin, 0.001)];
}

/** d3 takes a count of ticks as a hint only, so smaller hints are tried until the ticks are few enough. */
function chooseTickTimes(lowMs: number, highMs: number): number[] {
  const candidates = [5, 4, 3, 2].map((hint) => ticks(lowMs, highMs, hint));
  return candidates.find((times) => times.length <= MAX_TICKS) ?? [];
}

function layOutSamplesAct({ sides, wording, say, unit }: PairStory, kit: LayoutKit, previous: Handover) {
  const { layout, typesetter, words } = kit;
  const [lowMs, highMs] = chooseAxisRange(sides.map(({ clock }) => clock));
  const plot = inset(layout.stage, HALF_TICK_WIDTH * layout.typeScale);
  const placeTime = (ms: number) => lerp(plot.left, plot.right, (ms - lowMs) / (highMs - lowMs));

  const rows = mapBoth(layOutSideRows(sides, kit), (row, index) => {
    const { color, body } = row;
    const { clock, run } = sides[index];
    const runCount = run.sampleCount;
    const offAxisCount = clock.samples?.filter((ms) => ms > highMs).length;
    const legend = clock.samples && runCount ? formatCounted(runCount, 'runs', words) : words.evidence.range;
    const offAxisNote = offAxisCount
      ? fillValue(words.labels.beyond, formatWholeNumber(offAxisCount, words))
      : '';
    const noteRow = { ...inset(body, 22, 6), bottom: body.top + NOTE_HEIGHT };
    return {
      ...row,
      panel: { track: body, color, names: [] },
      from: previous.sides?.slice(index, index + 1).map((lane) => ({ ...lane, names: [] })),
      swarm: layOutSwarm(clock, { ...plot, top: noteRow.bottom + 6, bottom: body.bottom - 18 }, placeTime),
      notes: [
        typesetter.line(legend, STYLE.note, noteRow),
        typesetter.line(offAxisNote, STYLE.note, noteRow, 'end'),
      ],
    };
  });

  const tickRow = { top: rows[1].body.bottom + 8, bottom: layout.stage.bottom };
  const tickStyle = { ...STYLE.plainLabel, size: 30 / layout.typeScale };
  const tickLabels = chooseTickTimes(lowMs, highMs).map((ms) => {
    const text = ms === 0 ? '0' : formatDuration(ms, words.notation, unit);
    const x = placeTime(ms);
    return typesetter.line(text, tickStyle, { ...tickRow, left: x - 100, right: x + 100 }, 'middle');
  });

  const isBeyondNoise = wording.noise.startsWith('beyond') && wording.tone !== 'caution';
  const captions = {
    tone: isBeyondNoise ? 'right' : wording.tone,
    title: say((texts) => texts.comparison.noise.title),
    ...formatVerdictTexts(say, (texts) => texts.comparison.noise[wording.noise]),
  } as const;
  return {
    name: 'The runs',
    seconds: 6.5,
    cues: CUES,
    captions,
    scene: { rows, ticks: tickLabels },
    leaves: { sides: rows.map(({ panel }) => panel) },
  };
}

/** The GPU's lanes grow into panels, and the runs fall into them in the order in which they were timed. */
function SamplesView({ scene, cues }: ViewProps<typeof layOutSamplesAct>) {
  const theme = useTheme();
  const arrived = fadeInAfterMorph(cues.rearrange);
  return (
    <>
      {scene.rows.map((row, index) => {
        const { top, bottom } = row.swarm.range;
        const gridLines = scene.ticks.map(({ x }) => `M${x} ${top}V${bottom + 16}`).join('');
        // A heading that the act before has left on the screen does not fade in again.
        const headingOpacity = row.from ? 1 : arrived;
        return (
          <g key={index} data-side={index}>
            <SideHeading row={row} nameOpacity={headingOpacity} timeOpacity={headingOpacity} />
            <Lanes lanes={[row.panel]} from={row.from} morph={cues.rearrange} />
            <Stroke d={gridLines} color={theme.edge} width={2} strokeOpacity={arrived} />
            <Swarm
              scene={row.swarm}
              color={theme[row.color]}
              dotsProgress={cues.runs}
              medianOpacity={cues.median}
            />
            <Texts labels={row.notes} color={theme.faint} opacity={cues.median} />
          </g>
        );
      })}
      <g data-part="axis">
        <Texts labels={scene.ticks} color={theme.faint} opacity={arrived} />
      </g>
    </>
  );
}

export const samples = defineAct({
  needs: NEEDS_PAIR,
  measuredAs: 'pair',
  select: ({ pair }) => pair,
  layOut: layOutSamplesAct,
  View: SamplesView,
});
