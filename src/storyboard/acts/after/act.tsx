// The act "after" plays two calls on one time scale, under one playhead. They are the two sides of a pair, or
// the two ends of a series.
import { inset, lerp, progressBetween } from '../../../parts/geometry';
import { clearLaneFill, getLanesBox, Lanes, layOutLanes } from '../../../parts/lanes';
import type { LayoutKit } from '../../../parts/layout-kit';
import { fadeInAfterMorph } from '../../../parts/motion';
import { Playhead } from '../../../parts/shapes';
import { useTheme } from '../../../parts/theme';
import { fadeInAfterPlayhead } from '../../../parts/timeline/bars';
import { fitTimeAxis, timeToX } from '../../../parts/timeline/time-axis';
import { CallTimeline, layOutCallTimeline, QueueDots } from '../../../parts/timeline/call-timeline';
import { mergeStreams } from '../../../parts/timeline/drawn-call';
import { STYLE } from '../../../parts/typography/faces';
import { Text } from '../../../parts/typography/text';
import { mapBoth, NEEDS_PAIR } from '../../../story/pair';
import type { SeriesEnds } from '../../../story/series';
import type { Story } from '../../../story/story';
import { formatVerdictTexts } from '../../../words/placeholders';
import { defineAct, type Handover, OPENING_CUES, type ViewProps } from '../../act';
import { FOOT_HEIGHT, layOutSideRows, SideHeading } from '../../scenes/side-rows';

const CUES = { ...OPENING_CUES, play: [0.92, 3.42], verdict: [3.25, 3.58] } as const;

const LANE_GAP_SHARE = 0.3;

type TwoCalls = SeriesEnds & { isOfSeries: boolean };

function selectTwoCalls({ pair, series }: Story): TwoCalls | undefined {
  if (series) return { ...series.ends, isOfSeries: true };
  if (!pair) return undefined;
  const { sides, wording, say } = pair;
  const { outcome, reason } = wording;
  const captions = {
    tone: wording.tone,
    title: say((texts) => texts.comparison.after[wording.isOfTwoGpus ? 'gpuTitle' : 'title']),
    ...formatVerdictTexts(say, (texts) => texts.comparison.outcomes[outcome]),
    // Where the reason for the difference is known, it replaces the outcome's own detail.
    ...(reason && { detail: say((texts) => texts.comparison.reasons[reason].detail) }),
  };
  return { sides, captions, isOfSeries: false };
}

function layOutAfterAct({ sides, captions, isOfSeries }: TwoCalls, kit: LayoutKit, previous: Handover) {
  const { layout, typesetter, words } = kit;
  const longestMs = Math.max(...sides.map(({ call }) => call.end));

  const rows = mapBoth(layOutSideRows(sides, kit), (row, index) => {
    const { call, clock, gpuLabels } = sides[index];
    const lanes = layOutLanes(row.body, 1, LANE_GAP_SHARE, kit);
    const axis = fitTimeAxis(lanes[0], longestMs);
    const afterCall = inset({ ...lanes[1].track, left: timeToX(axis, call.end) }, 24, 0);
    // If the act before showed a single call, its lanes turn into those of the first side.
    const singleCallLanes = index === 0 ? previous.lanes?.map(clearLaneFill) : undefined;
    return {
      ...row,
      from: previous.sides?.slice(index, index + 1) ?? singleCallLanes,
      lanes,
      timeline: layOutCallTimeline(mergeStreams(call), lanes, axis, gpuLabels, kit),
      // The playhead is here when this call finishes.
      finishX: timeToX(axis, clock.median),
      done: typesetter.firstFitting([words.labels.done], STYLE.label, afterCall),
    };
  });

  const axis = fitTimeAxis(rows[0].lanes[0], longestMs);
  const noteRow = {
    ...getLanesBox(rows[1].lanes),
    top: layout.stage.bottom - FOOT_HEIGHT + 8,
    bottom: layout.stage.bottom,
  };
  const hasTimeline = sides.some(({ run }) => run.timeline);
  const note = hasTimeline ? words.labels.lanesUnderProfiler : words.labels.noTimeline;

  return {
    name: isOfSeries ? 'The two ends' : 'The call after',
    seconds: isOfSeries ? 7.5 : 6.5,
    cues: CUES,
    captions,
    scene: {
      rows,
      // The playhead runs between these two values of x.
      play: [axis.origin, timeToX(axis, longestMs)] as const,
      note: typesetter.line(note, STYLE.note, noteRow, 'end'),
    },
    leaves: { lanes: rows[0].lanes, sides: rows.map(({ lanes }) => lanes[1]) },
  };
}

function AfterView({ scene, cues }: ViewProps<typeof layOutAfterAct>) {
  const theme = useTheme();
  const arrived = fadeInAfterMorph(cues.rearrange);
  const [startX, endX] = scene.play;
  const nowX = cues.play > 0 ? lerp(startX, endX, cues.play) : -1;
  return (
    <>
      {scene.rows.map(({ lanes, from }, index) => (
        <Lanes key={index} lanes={lanes} from={from} morph={cues.rearrange} />
      ))}
      <Text label={scene.note} color={theme.faint} opacity={arrived} />
      {scene.rows.map((row, index) => {
        const finished = progressBetween(nowX, row.finishX - 30, row.finishX);
        return (
          <g key={index} data-side={index}>
            {/* The act before has shown the first side's time, so only the second waits for the finish. */}
            <SideHeading row={row} nameOpacity={arrived} timeOpacity={index === 0 ? arrived : finished} />
            <CallTimeline scene={row.timeline} nowX={cues.play < 1 ? nowX : Infinity} />
            {row.done && (
              <Text label={row.done} color={theme[row.color]} opacity={fadeInAfterPlayhead(row.done, nowX)} />
            )}
            <Playhead
              x={Math.max(nowX, startX)}
              over={{ ...getLanesBox(row.lanes), top: row.body.top + 8 }}
              opacity={arrived * (1 - finished)}
            />
            {cues.play < 1 && <QueueDots links={row.timeline.links} nowX={nowX} />}
          </g>
        );
      })}
    </>
  );
}

export const after = defineAct({
  needs: NEEDS_PAIR,
  measuredAs: 'pairOrSweep',
  select: selectTwoCalls,
  layOut: layOutAfterAct,
  View: AfterView,
});
