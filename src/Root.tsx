/** @jsxRuntime automatic */
// Declares the Remotion composition and its default props. What Studio has saved takes the place of these defaults.
import { Composition } from 'remotion';
import { GpuTiming } from './video/GpuTiming';
import { calculateRenderMetadata } from './video/metadata';
import type { PublicFolder } from './video/public-files';

// The commands read `defaultProps` from the text of this file, so they must stay plain values.
// The size, the frame rate and the length follow from the props, in `calculateMetadata`.
export function Root({ folder }: { folder: PublicFolder }) {
  return (
    <Composition
      id="GpuTiming"
      component={GpuTiming}
      calculateMetadata={({ defaultProps }) => calculateRenderMetadata(defaultProps, folder)}
      defaultProps={{
        locale: 'ru',
        timings: 'timings.json',
        channel: '@fminxyz',
        code: 'model(x)',
        shape: 'square',
        videoFps: 12,
        slowdown: 1,
        holdSeconds: 0,
        silentAudio: false,
      }}
    />
  );
}
