import { type CSSProperties, useMemo } from 'react';
import { Html5Audio, Series, useCurrentFrame, useRemotionEnvironment, useVideoConfig } from 'remotion';
import { Frame } from '../frame/frame';
import { computePose, serializePose } from '../storyboard/schedule';
import type { Storyboard } from '../storyboard/storyboard';
import { SILENCE, useAssets } from './assets';
import { Notices } from '../studio/Notices';

// A contained layer of its own: the browser keeps its pixels for as long as the picture is held.
const CANVAS: CSSProperties = {
  contain: 'strict',
  position: 'absolute',
  willChange: 'transform',
};

/** The only reader of the frame number. It draws again only when the pose has changed. */
function Player({ board }: { board: Storyboard }) {
  const { looks, holdFrame } = useAssets(board.pictures);
  const { width, height } = useVideoConfig();
  const pose = computePose(board.schedule, useCurrentFrame());
  return useMemo(
    () => (
      <Frame
        board={board}
        pose={pose}
        pictures={{ looks, holdFrame }}
        style={{ ...CANVAS, width, height, background: board.theme.background }}
      />
    ),
    [board, serializePose(pose), looks, holdFrame, width, height],
  );
}

/** Draws nothing, and names the acts in Studio's timeline. */
const Timeline = ({ board: { schedule, acts } }: { board: Storyboard }) => (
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
);

/** The composition. Its one prop is the storyboard that prepare.ts makes. */
export function GpuTiming(props: Record<string, unknown>) {
  const board = props.board as Storyboard;
  const { fps } = useVideoConfig();
  if (useRemotionEnvironment().isClientSideRendering) {
    throw new Error(
      'A client-side render would have the wrong colour range and an audio track. Choose "Server-side render".',
    );
  }
  if (fps !== board.schedule.fps) {
    throw new Error(
      `A frame rate of ${fps} would change the video's length. Set the "videoFps" prop instead.`,
    );
  }
  return (
    <>
      <Player board={board} />
      <Timeline board={board} />
      <Notices board={board} />
      {board.silentAudio && <Html5Audio src={SILENCE} />}
    </>
  );
}
