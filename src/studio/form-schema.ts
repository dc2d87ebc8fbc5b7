import * as z from 'zod';
import { mapValues } from '../common/collections';
import { PALETTE } from '../common/palette';
import { ACT_NAMES } from '../storyboard/acts';
import { authorCardSchema } from '../storyboard/acts/card/schema';
import { propsSchema } from '../props/props';
import type { TextTree } from '../words';
import { ALL_TEXTS } from '../words/overrides';

/** Each leaf's description is its built-in value, which the form shows until it is replaced. */
function describeTree(tree: TextTree): z.ZodType {
  const fields = mapValues(tree, (value) =>
    typeof value === 'object'
      ? describeTree(value)
      : z
          .string()
          .describe(value ?? '')
          .optional(),
  );
  return z.object(fields).optional();
}

const { locale, shape, videoFps, ...others } = propsSchema.omit({ cover: true, writtenFor: true }).shape;

/** The fields of Studio's form, in order. A file is named here, and never held inline. */
export const studioFormSchema: z.ZodObject = z.object({
  locale,
  ...others,
  timings: z.string(),
  versus: z.string().optional(),
  series: z.array(z.string()).optional(),
  acts: z.array(z.union([z.enum(ACT_NAMES), authorCardSchema])).optional(),
  shape: shape.unwrap(),
  videoFps: videoFps.unwrap(),
  colors: describeTree(PALETTE),
  words: describeTree(ALL_TEXTS),
});
