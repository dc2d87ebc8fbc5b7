import { inset, lerp, progressBetween } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { clearLaneFill, getLanesBox, Lanes, layOutLanes } from '../../../parts/lanes';
import { fadeInAfterMorph } from '../../../parts/motion';
import { mergeStreams } from '../../../parts/timeline/drawn-call';
import { QueueDots, CallTimeline, layOutCallTimeline } from '../../../parts/timeline/call-timeline';
import { fitTimeAxis, fadeInAfterPlayhead, timeToX } from '../../../parts/timeline/bars';
import { Playhead } from '../../../parts/shapes';
import { useTheme } from '../../../parts/theme';
import { STYLE } from '../../../parts/typography/faces';
import { Text } from '../../../parts/typography/text';
import { formatVerdictTexts } from '../../../words/placeholders';
import { defineAct, type Handover, OPENING_CUES, type ViewProps } from '../../act';
import { FOOT_HEIGHT, SideHeading, layOutSideRows } from '../../scenes/side-rows';
import { mapBoth, NEEDS_PAIR, type PairStory } from '../../../story/pair';
import type { SeriesEnds } from '../../../story/series';

const CUES = { ...OPENING_CUES, play: [0.92, 3.42], verdict: [3.25, 3.58] } as const;

const GAP_SHARE = 0.3;

/** The two calls race under one playhead. */
function afterAct(
  { sides, captions, isOfSeries }: SeriesEnds & { isOfSeries?: boolean },
  kit: LayoutKit,
  previous: Handover,
) {
  const { layout, typesetter, words } = kit;
  const longestMs = Math.max(...sides.map(({ call }) => call.end));

  const rows = mapBoth(layOutSideRows(sides, kit), (row, at) => {
    const { call, clock, gpuNames } = sides[at];
    const lanes = layOutLanes(row.body, 1, GAP_SHARE, kit);
    const axis = fitTimeAxis(lanes[0], longestMs);
    const rest = inset({ ...lanes[1].track, left: timeToX(axis, call.end) }, 24, 0);
    return {
      ...row,
      from: previous.sides?.slice(at, at + 1) ?? (at === 0 ? previous.lanes?.map(clearLaneFill) : undefined),
      lanes,
      fan: layOutCallTimeline(mergeStreams(call), lanes, axis, gpuNames, kit),
      // Where the playhead is when this call finishes.
      finishX: timeToX(axis, clock.median),
      done: typesetter.firstFitting([words.labels.done], STYLE.label, rest),
    };
  });

  const axis = fitTimeAxis(rows[0].lanes[0], longestMs);
  const under = {
    ...getLanesBox(rows[1].lanes),
    top: layout.stage.bottom - FOOT_HEIGHT + 8,
    bottom: layout.stage.bottom,
  };
  const isRecorded = sides.some(({ run }) => run.timeline);
  const note = isRecorded ? words.labels.lanesUnderProfiler : words.labels.noTimeline;

  return {
    name: isOfSeries ? 'The two ends' : 'The call after',
    seconds: isOfSeries ? 7.5 : 6.5,
    cues: CUES,
    captions,
    scene: {
      rows,
      // Where the playhead starts and stops.
      play: [axis.origin, timeToX(axis, longestMs)] as const,
      note: typesetter.line(note, STYLE.note, under, 'end'),
    },
    leaves: { lanes: rows[0].lanes, sides: rows.map(({ lanes }) => lanes[1]) },
  };
}

function endsOf({ sides, wording: story, say }: PairStory): SeriesEnds {
  const { outcome, reason } = story;
  const captions = {
    tone: story.tone,
    title: say((it) => it.comparison.after[story.isOfTwoGpus ? 'gpuTitle' : 'title']),
    ...formatVerdictTexts(say, (it) => it.comparison.outcomes[outcome]),
    ...(reason && { detail: say((it) => it.comparison.reasons[reason].detail) }),
  };
  return { sides, captions };
}

function AfterView({ scene, cues }: ViewProps<typeof afterAct>) {
  const theme = useTheme();
  const [before] = scene.rows;
  const arrived = fadeInAfterMorph(cues.rearrange);
  const nowX = cues.play > 0 ? lerp(...scene.play, cues.play) : -1;
  const finished = ({ finishX }: { finishX: number }) => progressBetween(nowX, finishX - 30, finishX);
  return (
    <>
      {scene.rows.map(({ lanes, from }, index) => (
        <Lanes key={index} lanes={lanes} from={from} morph={cues.rearrange} />
      ))}
      <Text label={scene.note} color={theme.faint} opacity={arrived} />
      {scene.rows.map((row, index) => (
        <g key={index} data-side={index}>
          {/* The act before has shown the first side's time, so only the second waits for the finish. */}
          <SideHeading row={row} named={arrived} timed={row === before ? arrived : finished(row)} />
          <CallTimeline scene={row.fan} nowX={cues.play < 1 ? nowX : Infinity} />
          {row.done && (
            <Text label={row.done} color={theme[row.color]} opacity={fadeInAfterPlayhead(row.done, nowX)} />
          )}
          <Playhead
            x={Math.max(nowX, scene.play[0])}
            over={{ ...getLanesBox(row.lanes), top: row.body.top + 8 }}
            opacity={arrived * (1 - finished(row))}
          />
          {cues.play < 1 && <QueueDots links={row.fan.links} nowX={nowX} />}
        </g>
      ))}
    </>
  );
}

export const after = defineAct({
  needs: NEEDS_PAIR,
  measuredAs: 'pairOrSweep',
  select: ({ pair, series }) => (series ? { ...series.ends, isOfSeries: true } : pair && endsOf(pair)),
  layOut: afterAct,
  View: AfterView,
});
