/** @jsxRuntime automatic */
// The entry that `render` bundles. That command passes a finished storyboard, so the bundle needs no analysis.
import { Composition, registerRoot } from 'remotion';
import { GpuTiming } from './GpuTiming';

// The storyboard sets the real size and length.
registerRoot(() => (
  <Composition id="GpuTiming" component={GpuTiming} width={2} height={2} fps={1} durationInFrames={1} />
));
