/** @jsxRuntime automatic */
import { Composition } from 'remotion';
import { GpuTiming } from './video/GpuTiming';
import { calculateCloneMetadata } from './video/metadata';
import { studioFormSchema } from './studio/form-schema';

// The commands read the default props from this text, so they must stay plain values. Studio saves its own over them.
// The size, the frame rate and the length follow from the props, in `prepare`.
export function Root({ schema = studioFormSchema, calculateMetadata = calculateCloneMetadata }) {
  return (
    <Composition
      id="GpuTiming"
      component={GpuTiming}
      schema={schema}
      calculateMetadata={calculateMetadata}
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
