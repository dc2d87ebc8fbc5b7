import type { Act, Kit } from '../../../storyboard/film';
import { inset } from '../../../storyboard/geometry';
import { extentOf, type Lanes, lanesIn } from '../../../storyboard/lanes';
import { onOneLane } from '../../../storyboard/plot/call';
import { type Fan, fanOf } from '../../../storyboard/plot/fan';
import { axisFor, xAt } from '../../../storyboard/plot/plot';
import { speechScene } from '../../../storyboard/speech';
import { STYLE } from '../../../storyboard/typography/faces';
import type { Label } from '../../../storyboard/typography/typesetter';
import { FOOT_HEIGHT, type Row, rowsOf } from '../rows';
import { both, type Script } from '../script';
import type { Both } from '../story';
import { CUES } from './cues';

export interface Runner extends Row {
  lanes: Lanes;
  fan: Fan;
  /** Where its time ends. */
  finishX: number;
  /** In the room that the quicker one leaves. */
  done?: Label;
}

interface AfterScene {
  from: Lanes;
  rows: Both<Runner>;
  /** Where the playhead starts and stops. */
  play: [number, number];
  note: Label;
}

const GAP_SHARE = 0.3;

/** Act 2: the two calls race under one playhead. */
export function afterAct(script: Script, kit: Kit, from: Lanes): Act<'after', AfterScene, keyof typeof CUES> {
  const { sides, story, voice } = script;
  const { layout, type, words } = kit;
  const longestMs = Math.max(...sides.map(({ call }) => call.end));

  const rows = both(rowsOf(script, kit), (row, at): Runner => {
    const { call, clock, gpuNames } = sides[at];
    const lanes = lanesIn(row.body, 1, GAP_SHARE, kit);
    const axis = axisFor(lanes[0], longestMs);
    const rest = inset({ ...lanes[1].track, left: xAt(axis, call.end) }, 24, 0);
    return {
      ...row,
      lanes,
      fan: fanOf(onOneLane(call), lanes, axis, gpuNames, kit),
      finishX: xAt(axis, clock.median),
      done: type.firstFitting([words.labels.done], STYLE.label, rest),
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

  const { outcome, reason } = story;
  const speech = {
    tone: story.tone,
    title: voice.say((lines) => lines.comparison.after[story.isOfTwoGpus ? 'gpuTitle' : 'title']),
    ...voice.verdict((lines) => lines.comparison.outcomes[outcome]),
    ...(reason && { detail: voice.say((lines) => lines.comparison.reasons[reason].detail) }),
  };
  return {
    kind: 'after',
    name: 'The call after',
    seconds: 6.5,
    cues: CUES,
    speech,
    speechScene: speechScene(speech, kit),
    scene: {
      from,
      rows,
      play: [axis.origin, xAt(axis, longestMs)],
      note: type.line(note, STYLE.note, under, 'end'),
    },
  };
}
