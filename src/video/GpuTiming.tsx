import { type CSSProperties, type ReactNode, useMemo } from 'react';
import { Html5Audio, Sequence, staticFile, useCurrentFrame } from 'remotion';
import { type Act, ACTS } from '../storyboard/cues';
import { SIDE } from '../storyboard/format';
import type { Props } from '../storyboard/props';
import { type Storyboard, storyboardOf } from '../films/storyboard';
import { type Pose, poseAt, poseKey } from '../storyboard/schedule';
import { Checklist } from '../films/explainer/checklist/View';
import { Events } from '../films/explainer/events/View';
import { Launch } from '../films/explainer/call/View';
import { Naive } from '../films/explainer/naive/View';
import { Cover } from '../drawing/Cover';
import { useFonts } from './fonts';
import { Chapters } from '../drawing/Chapters';
import { Footer } from '../drawing/Footer';
import { Speech } from '../drawing/Speech';
import { Code, Tracks } from './Stage';
import { COLOR } from '../drawing/theme';

// A contained layer of its own: the browser keeps its pixels for as long as the picture is held.
const CANVAS: CSSProperties = {
  background: COLOR.background,
  contain: 'strict',
  position: 'absolute',
  willChange: 'transform',
};

function Acts({ board, pose }: { board: Storyboard; pose: Pose }) {
  const { timeline, scales, speech, script } = board;
  const pictures: Record<Act, ReactNode> = {
    launch: <Launch scene={board.launch} cues={pose.launch} />,
    naive: <Naive scene={board.naive} times={script.times} scales={scales} cues={pose.naive} />,
    events: <Events scene={board.events} times={script.times} scale={scales.whole} cues={pose.events} />,
    checklist: <Checklist scene={board.checklist} cues={pose.checklist} />,
  };

  function picture(act: Act, opacity: number) {
    const cues: Partial<Record<string, number>> = pose[act];
    return (
      <g opacity={opacity}>
        {pictures[act]}
        <Speech scene={speech[act]} entered={cues.enter ?? 1} concluded={cues.verdict} />
      </g>
    );
  }

  function sequence(act: Act) {
    const { from, to } = timeline.acts[act];
    const previous = ACTS[ACTS.indexOf(act) - 1];
    const lingering = act === 'launch' ? 0 : (1 - pose[act].clear) ** 1.5;
    const children = (
      <>
        {previous && lingering > 0 && picture(previous, lingering)}
        {picture(act, 1)}
      </>
    );
    return { from, durationInFrames: to - from, layout: 'none', children } as const;
  }

  // Written out, because Studio folds the sequences of a loop into one row.
  return (
    <>
      <Chapters pose={pose} />
      <Tracks board={board} pose={pose} />
      <Code board={board} pose={pose} />
      <Sequence name="1. Asynchronous launch" {...sequence('launch')} />
      <Sequence name="2. The wrong measurement" {...sequence('naive')} />
      <Sequence name="3. The right measurement" {...sequence('events')} />
      <Sequence name="4. The checklist" {...sequence('checklist')} />
    </>
  );
}

/** The only reader of the frame number. It draws again only when the pose has changed. */
function Playing({ board }: { board: Storyboard }) {
  const pose = poseAt(board.timeline, useCurrentFrame());
  const key = poseKey(pose);
  return useMemo(
    () => (
      <>
        {/* A new backdrop repaints the whole layer. Repainted in parts, its edges would depend on earlier frames. */}
        <rect key={key} width={SIDE} height={SIDE} fill={COLOR.background} />
        <Acts board={board} pose={pose} />
      </>
    ),
    [board, key],
  );
}

/** `props.timings` is the measurement itself by now: see prepare.ts. */
export function GpuTiming(props: Props) {
  useFonts();
  const board = useMemo(() => storyboardOf(props), [props]);
  return (
    <>
      <svg data-part="video" width={SIDE} height={SIDE} style={CANVAS} textRendering="geometricPrecision">
        {props.cover ? <Cover scene={board.cover} /> : <Playing board={board} />}
        <Footer scene={board.footer} />
      </svg>
      {props.silentAudio && <Html5Audio src={staticFile('silence.wav')} />}
    </>
  );
}
