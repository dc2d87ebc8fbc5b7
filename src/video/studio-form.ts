import { zColor, zTextarea } from '@remotion/zod-types';
import { z } from 'zod';
import { PALETTE } from '../common/palette';
import { ACT_NAMES } from '../films/acts';
import { propsSchema } from '../films/props';
import type { Tree } from '../words';
import { ALL_TEXTS } from '../words/overrides';
import { mapValues } from '../common/collections';

const { shape, videoFps, slowdown, holdSeconds, entry, logo } = propsSchema.shape;

/** Switched on in the form, a group opens empty, and a text or a colour starts as the built-in one. */
function groupOf(tree: Tree, leaf: z.ZodString): z.ZodType {
  const fields = mapValues(tree, (value) =>
    typeof value === 'object' ? groupOf(value, leaf) : leaf.default(value ?? '').optional(),
  );
  return z.object(fields).default({}).optional();
}

const actName = z.enum(ACT_NAMES);
const card = z.object({
  title: z.string().default('Title').optional(),
  text: zTextarea().optional(),
  code: zTextarea().optional(),
  seconds: z.number().min(1).max(60).multipleOf(0.01).optional(),
});

/** What Studio offers to edit: the props' own schema, but for the fields that its form cannot draw as they are. */
export const studioForm: z.ZodObject = z.object({
  ...propsSchema.omit({ cover: true, writtenFor: true }).shape,
  timings: z.string().min(1).describe('A measurement or a trace under public/.'),
  versus: z.string().optional().describe('A second file, for the comparison film.'),
  codeChange: z.object({ before: zTextarea(), after: zTextarea() }).optional(),
  series: z.array(z.string()).optional().describe('Several files, for the series film.'),
  acts: z.array(actName).optional().describe('To add a card of your own, use the JSON tab.'),
  shape: shape.unwrap(),
  videoFps: videoFps.unwrap(),
  // With no step, Studio takes whole numbers only.
  slowdown: slowdown.multipleOf(0.01),
  holdSeconds: holdSeconds.multipleOf(0.01),
  entry: entry.unwrap().default(1).optional(),
  logo: logo.describe('A picture under public/.'),
  colors: groupOf(PALETTE, zColor()),
  words: groupOf(ALL_TEXTS, z.string()),
});

const isObject = (value: unknown) => typeof value === 'object';

/** Studio has no field for "a name or an object", and cannot save an object in a list of names. So the fields follow the values. */
export function fieldsFor(values: Record<string, unknown>): z.ZodRawShape {
  const inline = ['timings', 'versus', 'series'].filter((name) => [values[name]].flat().some(isObject));
  const fields = { ...studioForm.shape, ...Object.fromEntries(inline.map((name) => [name, z.unknown()])) };
  const items: unknown[] = [values.acts].flat();
  if (!items.some(isObject)) return fields;
  const acts = z.tuple(items.map((item) => (isObject(item) ? card : actName)) as unknown as [z.ZodType]);
  return { ...fields, acts: acts.optional().describe('To add or remove an item, use the JSON tab.') };
}
