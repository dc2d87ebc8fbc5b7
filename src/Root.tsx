import { Composition } from 'remotion';
import type { ZodObject } from 'zod';
import { FPS, SIDE } from './storyboard/format';
import { editableProps } from './storyboard/props';
import { GpuTiming } from './video/GpuTiming';
import { prepare } from './video/prepare';

// Widened, because a render takes more than Studio edits: the measurement itself as `timings`, for one.
const schema: ZodObject = editableProps;

// Studio can save the default props only while they and the id are literals.
export function Root() {
  return (
    <Composition
      id="GpuTiming"
      component={GpuTiming}
      width={SIDE}
      height={SIDE}
      fps={FPS}
      schema={schema}
      calculateMetadata={prepare}
      defaultProps={{
        locale: 'ru',
        timings: 'timings.json',
        channel: '@fminxyz',
        code: 'model(x)',
        slowdown: 1,
        holdSeconds: 0,
        silentAudio: false,
      }}
    />
  );
}
