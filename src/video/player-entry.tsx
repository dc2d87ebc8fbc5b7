/** @jsxRuntime automatic */
// What `render` bundles. It brings a finished storyboard, so its tabs need no reader, analysis or words.
import { Composition, registerRoot } from 'remotion';
import { GpuTiming } from './GpuTiming';

// The storyboard sets the real size and length.
registerRoot(() => (
  <Composition id="GpuTiming" component={GpuTiming} width={2} height={2} fps={1} durationInFrames={1} />
));
