import { useMemo } from 'react';
import { Series, useCurrentFrame } from 'remotion';
import { Captions } from '../parts/captions';
import { Chapters } from '../parts/chapters';
import { Cover } from '../parts/cover';
import { Fade } from '../parts/shapes';
import { easeInOut } from '../parts/motion';
import { ACTS } from '../films/acts';
import { CardView } from '../films/acts/card/act';
import type { StagedAct, Storyboard } from '../films/storyboard';
import { part } from '../parts/geometry';
import { type Pose, poseAt, poseKey } from '../films/schedule';
import { mapValues } from '../common/collections';

/** An act with its captions. Without `cues`, it is drawn as it stands at its end. */
function Playing({ act, cues = mapValues(act.cues, () => 1) }: { act: StagedAct; cues?: Pose['cues'] }) {
  const View = (act.kind === 'card' ? CardView : ACTS[act.kind].View) as (typeof ACTS)['call']['View'];
  return (
    <>
      <View scene={act.scene} cues={cues} />
      <Captions
        scene={act.captionsScene}
        tone={act.captions.tone}
        entered={cues.enter ?? 1}
        concluded={cues.verdict ?? 1}
      />
    </>
  );
}

/** The act before fades over the new one, whose objects start where that one left them. */
function Picture({ board: { acts, cover, layout }, pose }: { board: Storyboard; pose: Pose }) {
  const { clear = 1, enter = 1 } = pose.cues;
  const [previous, act] = [acts[pose.act - 1], acts[pose.act]];
  const staying = 1 - part(pose.closing, 0, 0.5);
  return (
    <>
      {act && staying > 0 && (
        <g opacity={staying}>
          <g opacity={previous ? 1 : clear}>
            <Chapters box={layout.chapters} count={acts.length} reached={pose.act + easeInOut(enter)} />
          </g>
          {clear > 0 && <Playing act={act} cues={pose.cues} />}
        </g>
      )}
      {clear < 1 && (
        <g opacity={(1 - clear) ** 1.5}>{previous ? <Playing act={previous} /> : <Cover scene={cover} />}</g>
      )}
      <Fade shown={part(pose.closing, 0.4, 1)} dy={24}>
        <Cover scene={cover} />
      </Fade>
    </>
  );
}

/** The only reader of the frame number. It draws again only when the pose has changed. */
export function Player({ board }: { board: Storyboard }) {
  const { schedule, layout, theme, acts } = board;
  const pose = poseAt(schedule, useCurrentFrame());
  const key = poseKey(pose);

  return useMemo(
    () => (
      <>
        {/* A new backdrop repaints the whole layer. Repainted in parts, its edges would depend on earlier frames. */}
        <rect key={key} width={layout.width} height={layout.height} fill={theme.background} />
        <Picture board={board} pose={pose} />
        {/* The acts in Studio's timeline. */}
        <Series>
          {schedule.acts.map(({ from, to }, index) => (
            <Series.Sequence
              key={index}
              name={`${index + 1}. ${acts[index]?.name ?? ''}`}
              durationInFrames={to - from}
              layout="none"
            >
              <></>
            </Series.Sequence>
          ))}
        </Series>
      </>
    ),
    [board, key],
  );
}
