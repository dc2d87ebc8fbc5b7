import * as z from 'zod';
import { mapValues } from '../common/collections';
import { PALETTE } from '../common/palette';
import { ACT_NAMES } from '../films/acts';
import { ownCard } from '../films/acts/card/schema';
import { propsSchema } from '../films/props';
import type { Tree } from '../words';
import { ALL_TEXTS } from '../words/overrides';

/** Each leaf's description is its built-in value, which the form shows until it is replaced. */
function describeTree(tree: Tree): z.ZodType {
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
export const studioForm: z.ZodObject = z.object({
  locale,
  ...others,
  timings: z.string(),
  versus: z.string().optional(),
  series: z.array(z.string()).optional(),
  acts: z.array(z.union([z.enum(ACT_NAMES), ownCard])).optional(),
  shape: shape.unwrap(),
  videoFps: videoFps.unwrap(),
  colors: describeTree(PALETTE),
  words: describeTree(ALL_TEXTS),
});
