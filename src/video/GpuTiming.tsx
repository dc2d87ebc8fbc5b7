// The Remotion composition, which plays a storyboard in a browser.
import { type CSSProperties, useMemo } from 'react';
import { cancelRender, Html5Audio, useCurrentFrame, useVideoConfig } from 'remotion';
import { Frame } from '../frame/frame';
import { computePose, serializePose } from '../storyboard/schedule';
import type { Storyboard } from '../storyboard/storyboard';
import { SILENCE, useAssets } from './assets';

/** The frame gets an opaque layer of its own, so the browser keeps its pixels for as long as nothing moves. */
const LAYER_STYLE: CSSProperties = { contain: 'strict', position: 'absolute', willChange: 'transform' };

/** This is the only component that reads the frame number. It draws again only when the pose has changed. */
function Player({ board }: { board: Storyboard }) {
  const { infoByUrl, holdFrame } = useAssets(board.pictures);
  const { width, height, fps } = useVideoConfig();
  // This comes after useAssets has delayed the first frame. Otherwise Remotion could capture before it sees the error.
  if (fps !== board.schedule.fps)
    cancelRender(`A frame rate of ${fps} would change the video's length. Set the "videoFps" prop instead.`);
  const pose = computePose(board.schedule, useCurrentFrame());
  const poseKey = serializePose(pose);
  return useMemo(
    () => (
      <div data-pose={poseKey}>
        <Frame
          board={board}
          pose={pose}
          pictures={{ infoByUrl, holdFrame }}
          style={{ ...LAYER_STYLE, width, height, background: board.theme.background }}
        />
      </div>
    ),
    [board, poseKey, infoByUrl, holdFrame, width, height],
  );
}

/** The only prop that arrives here is `board`, which metadata.ts builds from the author's props. */
export function GpuTiming(props: Record<string, unknown>) {
  const board = props.board as Storyboard;
  return (
    <>
      <Player board={board} />
      {board.silentAudio && <Html5Audio src={SILENCE} />}
    </>
  );
}
