import { inset } from '../../../parts/geometry';
import type { Kit } from '../../../parts/kit';
import { emptied, extentOf, type Lane, type Lanes, lanesIn } from '../../../parts/lanes';
import { onOneLane } from '../../../parts/plot/call';
import { type Fan, fanOf } from '../../../parts/plot/fan';
import { axisFor, xAt } from '../../../parts/plot/plot';
import { STYLE } from '../../../parts/typography/faces';
import type { Label } from '../../../parts/typography/typesetter';
import { headlineAndDetail } from '../../../words/say';
import { type Act, type ActRecipe, type Handover, OPENING } from '../../act';
import type { Ends } from '../../subjects/ends';
import { both, NEEDS_PAIR, type PairSubject } from '../../subjects/pair';
import type { Both } from '../../subjects/pair-story';
import { FOOT_HEIGHT, type Row, rowsOf } from './rows';

const CUES = { ...OPENING, play: [0.92, 3.42], verdict: [3.25, 3.58] } as const;

export interface Runner extends Row {
  from?: Lane[];
  lanes: Lanes;
  fan: Fan;
  /** Where the playhead is when this call finishes. */
  finishX: number;
  /** The word "done", in the empty part of the quicker call's lane. */
  done?: Label;
}

interface AfterScene {
  rows: Both<Runner>;
  /** Where the playhead starts and stops. */
  play: [number, number];
  note: Label;
}

const GAP_SHARE = 0.3;

/** The two calls race under one playhead. */
export function afterAct(
  { sides, captions }: Ends,
  kit: Kit,
  previous: Handover,
): Act<'after', AfterScene, keyof typeof CUES> {
  const { layout, typesetter, words } = kit;
  const longestMs = Math.max(...sides.map(({ call }) => call.end));

  const rows = both(rowsOf(sides, kit), (row, at): Runner => {
    const { call, clock, gpuNames } = sides[at];
    const lanes = lanesIn(row.body, 1, GAP_SHARE, kit);
    const axis = axisFor(lanes[0], longestMs);
    const rest = inset({ ...lanes[1].track, left: xAt(axis, call.end) }, 24, 0);
    return {
      ...row,
      from: previous.sides?.slice(at, at + 1) ?? (at === 0 ? previous.lanes?.map(emptied) : undefined),
      lanes,
      fan: fanOf(onOneLane(call), lanes, axis, gpuNames, kit),
      finishX: xAt(axis, clock.median),
      done: typesetter.firstFitting([words.labels.done], STYLE.label, rest),
    };
  });

  const axis = axisFor(rows[0].lanes[0], longestMs);
  const under = {
    ...extentOf(rows[1].lanes),
    top: layout.stage.bottom - FOOT_HEIGHT + 8,
    bottom: layout.stage.bottom,
  };
  const isRecorded = sides.some(({ facts }) => facts.run.timeline);
  const note = isRecorded ? words.labels.lanesUnderProfiler : words.labels.noTimeline;

  return {
    kind: 'after',
    name: 'The call after',
    seconds: 6.5,
    cues: CUES,
    captions,
    scene: {
      rows,
      play: [axis.origin, xAt(axis, longestMs)],
      note: typesetter.line(note, STYLE.note, under, 'end'),
    },
    leaves: { lanes: rows[0].lanes, sides: rows.map(({ lanes }) => lanes[1]) },
  };
}

function endsOf({ sides, story, say }: PairSubject): Ends {
  const { outcome, reason } = story;
  const captions = {
    tone: story.tone,
    title: say((it) => it.comparison.after[story.isOfTwoGpus ? 'gpuTitle' : 'title']),
    ...headlineAndDetail(say, (it) => it.comparison.outcomes[outcome]),
    ...(reason && { detail: say((it) => it.comparison.reasons[reason].detail) }),
  };
  return { sides, captions };
}

export const after = {
  needs: NEEDS_PAIR,
  make: ({ pair, series }, kit, previous) =>
    series
      ? { ...afterAct(series.ends, kit, previous), name: 'The two ends', seconds: 7.5 }
      : pair && afterAct(endsOf(pair), kit, previous),
} satisfies ActRecipe;
