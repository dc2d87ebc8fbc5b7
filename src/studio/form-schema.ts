// Lists the fields of Studio's form. They are the props, in a simpler shape that a form can edit.
import * as z from 'zod';
import { mapValues } from '../common/collections';
import { PALETTE } from '../common/palette';
import { ACT_NAMES } from '../storyboard/acts';
import { authorCardSchema } from '../props/card-schema';
import { propsSchema } from '../props/props';
import type { TextTree } from '../words';
import { ALL_TEXTS } from '../words/overrides';

/** Each text becomes an optional field. Its description is the built-in value, which the form shows in grey. */
function buildTreeSchema(tree: TextTree): z.ZodType {
  const fields = mapValues(tree, (value) =>
    typeof value === 'object'
      ? buildTreeSchema(value)
      : z
          .string()
          .describe(value ?? '')
          .optional(),
  );
  return z.object(fields).optional();
}

const actNameSchema = z.enum(ACT_NAMES).optional();

const { locale, shape, videoFps, ...others } = propsSchema.omit({ cover: true, writtenFor: true }).shape;

/** The form shows the fields in this order. It names a measurement's file, and never holds the measurement itself. */
export const studioFormSchema: z.ZodObject = z.object({
  locale,
  ...others,
  timings: z.string(),
  versus: z.string().optional(),
  series: z.array(z.string()).optional(),
  acts: z.array(z.union([z.enum(ACT_NAMES), authorCardSchema])).optional(),
  cards: z.array(authorCardSchema.safeExtend({ after: actNameSchema, before: actNameSchema })).optional(),
  shape: shape.unwrap(),
  videoFps: videoFps.unwrap(),
  colors: buildTreeSchema(PALETTE),
  words: buildTreeSchema(ALL_TEXTS),
});
