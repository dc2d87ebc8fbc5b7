import { zColor, zTextarea } from '@remotion/zod-types';
import { z } from 'zod';
import { PALETTE } from '../common/palette';
import { ACT_NAMES } from '../films/acts';
import { propsSchema, type RawProps } from '../films/props';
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

/** A new card starts with this field switched off. */
const off = (field: z.ZodType) => field.optional().default(undefined as never);

const card = z.object({
  act: z.literal('card'),
  title: z.string().default('').optional(),
  text: zTextarea().optional(),
  code: off(zTextarea()),
  image: off(z.string().describe('A PNG, JPEG or SVG file.')),
  formula: off(z.string().describe('In TeX.')),
  post: off(z.boolean().default(true).describe('Also puts the card into the post.')),
  seconds: off(z.number().min(1).max(60).multipleOf(0.01).default(5)),
});
const rows = z.array(
  z.discriminatedUnion('act', [card, ...ACT_NAMES.map((name) => z.object({ act: z.literal(name) }))]),
);

/** What Studio offers to edit: the props' own schema, with simpler fields where the form cannot draw a prop's type. */
export const studioForm: z.ZodObject = z.object({
  ...propsSchema.omit({ cover: true, writtenFor: true }).shape,
  timings: z.string().min(1).describe('A measurement or a trace.'),
  versus: z.string().optional().describe('A second file, for the comparison film.'),
  codeChange: z.object({ before: zTextarea(), after: zTextarea() }).optional(),
  series: z.array(z.string()).optional().describe('Several files, for the series film.'),
  acts: rows.optional(),
  shape: shape.unwrap(),
  videoFps: videoFps.unwrap(),
  // With no step, Studio takes whole numbers only.
  slowdown: slowdown.multipleOf(0.01),
  holdSeconds: holdSeconds.multipleOf(0.01),
  entry: entry.unwrap().default(1).optional(),
  logo: logo.describe('The file of a picture.'),
  colors: groupOf(PALETTE, zColor()),
  words: groupOf(ALL_TEXTS, z.string()),
});

const drawable = z.array(z.object({ act: z.enum(['card', ...ACT_NAMES]) })).optional();
const isObject = (value: unknown) => typeof value === 'object';

/** The fields for these values. Switched on, `acts` starts as the acts that are `playing`. */
export function fieldsFor(values: RawProps, playing: () => string[]): z.ZodRawShape {
  const inline = ['timings', 'versus', 'series'].filter((name) => [values[name]].flat().some(isObject));
  const acts = rows
    .default(() => playing().map((act) => ({ act })) as [])
    .optional()
    .describe('+ adds a card.');
  // A field would crash on a value of another type, so such a value is shown as not editable.
  const fixed = drawable.safeParse(values.acts).success ? inline : [...inline, 'acts'];
  return { ...studioForm.shape, acts, ...Object.fromEntries(fixed.map((name) => [name, z.unknown()])) };
}
