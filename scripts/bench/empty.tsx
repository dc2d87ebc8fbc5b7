// Remotion's floor: a composition of the video's size and length that draws nothing.
import { AbsoluteFill, Composition, registerRoot } from 'remotion';
import { ACT_SECONDS } from '../../src/storyboard/cues';
import { FPS, SIDE } from '../../src/storyboard/format';

const frames = Object.values(ACT_SECONDS).reduce((sum, seconds) => sum + seconds * FPS, 0);

const Empty = () => <AbsoluteFill style={{ background: 'black' }} />;

registerRoot(() => (
  <Composition id="Empty" component={Empty} width={SIDE} height={SIDE} fps={FPS} durationInFrames={frames} />
));
