import { zColor, zTextarea } from '@remotion/zod-types';
import { z } from 'zod';
import { PALETTE } from '../common/palette';
import { ACT_NAMES } from '../films/acts';
import { propsSchema } from '../storyboard/props';
import type { Tree } from '../storyboard/words';
import { ALL_TEXTS } from '../storyboard/words/overrides';
import { mapValues } from '../common/collections';

const { locale, film, channel, code, shape, videoFps, slowdown, holdSeconds } = propsSchema.shape;
const { silentAudio, entry, gpuName, workloadName, versusName, logo } = propsSchema.shape;

/** Switched on in the form, a group opens empty, and a text or a colour starts as the built-in one. */
function groupOf(tree: Tree, leaf: z.ZodString): z.ZodType {
  const fields = mapValues(tree, (value) =>
    typeof value === 'object' ? groupOf(value, leaf) : leaf.default(value ?? '').optional(),
  );
  return z.object(fields).default({}).optional();
}

const CHANGES_LENGTH =
  'Set it before you press Render. The Render dialog keeps the frame range that it opened with.';

/** What Studio offers to edit. A render takes more, such as the measurement itself as `timings`. */
export const studioForm: z.ZodObject = z.object({
  locale,
  timings: z.string().min(1).describe('A measurement or a trace under public/.'),
  versus: z.string().optional().describe('A second file, for the comparison film.'),
  versusName,
  codeChange: z.object({ before: zTextarea(), after: zTextarea() }).optional(),
  series: z.array(z.string()).optional().describe('Several files, for the series film.'),
  film,
  acts: z.array(z.enum(ACT_NAMES)).optional(),
  channel,
  code,
  shape: shape.unwrap(),
  videoFps: videoFps.unwrap().describe(CHANGES_LENGTH),
  // With no step, Studio takes whole numbers only.
  slowdown: slowdown.multipleOf(0.01).describe(CHANGES_LENGTH),
  holdSeconds: holdSeconds.multipleOf(0.01).describe(CHANGES_LENGTH),
  silentAudio,
  entry: entry.unwrap().default(1).optional(),
  gpuName,
  workloadName,
  logo: logo.describe('A picture under public/. To render without it, empty the text.'),
  colors: groupOf(PALETTE, zColor()),
  words: groupOf(ALL_TEXTS, z.string()),
});
