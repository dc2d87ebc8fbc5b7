// Many films one after another in one tab: opening a tab for each would take as long as looking at it.
import { Composition, registerRoot, Sequence, useCurrentFrame } from 'remotion';
import { GpuTiming } from '../../../src/video/GpuTiming';

function Reel({ board }: any) {
  const { reel = [board], length = board.schedule.durationInFrames } = board;
  const index = Math.floor(useCurrentFrame() / length);
  return (
    <Sequence key={index} from={index * length} layout="none">
      <GpuTiming board={reel[index]} />
    </Sequence>
  );
}

// A render brings its own size and length.
registerRoot(() => (
  <Composition id="GpuTiming" component={Reel} width={2} height={2} fps={1} durationInFrames={1} />
));
