// What Studio plays: the composition itself, with the names of its acts in the timeline and the notices below.
import { Series, useRemotionEnvironment } from 'remotion';
import type { Storyboard } from '../storyboard/storyboard';
import { GpuTiming } from '../video/GpuTiming';
import { Notices } from './Notices';

/** Draws nothing. Each sequence gives one act a named row in Studio's timeline. */
const ActTimeline = ({ board: { schedule, acts } }: { board: Storyboard }) => (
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

export function StudioPreview(props: Record<string, unknown>) {
  const board = props.board as Storyboard;
  if (useRemotionEnvironment().isClientSideRendering) {
    throw new Error(
      'A client-side render would have the wrong colour range and an audio track. Choose "Server-side render".',
    );
  }
  return (
    <>
      <GpuTiming board={board} />
      <ActTimeline board={board} />
      <Notices board={board} />
    </>
  );
}
