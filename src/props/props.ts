// The props of the video, which are the author's settings. They come from a props file, from Studio or from flags.
import * as z from 'zod';
import { COLOR_NAMES, isOpaqueColor } from '../parts/colors';
import { SHAPES } from '../parts/layout';
import { addedCardSchema, type AuthorCard, authorCardSchema } from './card-schema';
import { FILM_NAMES } from './film-names';
import { MAX_ACTS } from './max-acts';
import { type Locale, LOCALES, type TextTree } from '../words';
import { renameOldKeys } from '../words/old-keys';
import { ALL_TEXTS, listWordsErrors } from '../words/overrides';

const lineSchema = z.string().max(200);
const colorSchema = z
  .string()
  .refine(isOpaqueColor, 'must be an opaque colour, such as "white" or "#1a1a2e"');

/** A recording is given by its file's name, or as the JSON itself. */
function createRecordingSchema(fileNameSchema: z.ZodString) {
  return z.union([fileNameSchema, z.record(z.string(), z.unknown()), z.array(z.unknown())], {
    error: 'must name a file, or hold the measurement itself',
  });
}

const wordsSchema = z.preprocess(
  (words) => renameOldKeys(words, ALL_TEXTS),
  z.custom<Partial<Record<Locale, TextTree>>>().superRefine((words, context) => {
    for (const message of listWordsErrors(words)) context.addIssue(message);
  }),
);

/** The required props have their defaults in Root.tsx. An optional text that is empty counts as not set. */
export const propsSchema = z.strictObject({
  locale: z.enum(LOCALES),
  /** The measurement or the trace that the video is about. */
  timings: createRecordingSchema(z.string().min(1)),
  /** The measurement after a change, for the comparison film. */
  versus: createRecordingSchema(z.string()).optional(),
  versusName: z.string().optional(),
  /** The author's own lines of code, for the act "change". */
  codeChange: z.strictObject({ before: z.string().max(2000), after: z.string().max(2000) }).optional(),
  /** Several measurements, for the series film. They take the place of `timings` and `versus`. */
  series: z.array(createRecordingSchema(z.string())).optional(),
  film: z.enum(FILM_NAMES).optional(),
  /** The acts to play, and the author's cards. The names are checked later, in storyboard/acts/index.ts. */
  acts: z
    .array(z.union([z.string(), authorCardSchema]))
    .max(MAX_ACTS)
    .optional(),
  /** Cards to add to the acts, which then need not be listed. */
  cards: z.array(addedCardSchema).max(MAX_ACTS).optional(),
  channel: lineSchema,
  /** The timed line in code samples, such as "model(x)". */
  code: lineSchema.regex(/\S/, 'must not be blank'),
  slowdown: z.number().min(1).max(10),
  /** How much longer the last act stays on the screen. */
  holdSeconds: z.number().min(0).max(600),
  silentAudio: z.boolean(),
  shape: z.enum(SHAPES).optional(),
  videoFps: z.number().int().min(12).max(60).optional(),
  /** Chooses one measurement, counted from 1, of a file that holds several. */
  entry: z.number().int().min(1).optional(),
  gpuName: z.string().optional(),
  workloadName: z.string().optional(),
  /** A file's name, or the picture itself as a data URL. */
  logo: z.string().optional(),
  colors: z
    .strictObject(Object.fromEntries(COLOR_NAMES.map((name) => [name, colorSchema.optional()])))
    .optional(),
  /** The author's own texts, by language and key, in place of the built-in ones. */
  words: wordsSchema.optional(),
  /** Draws the cover in place of the video. */
  cover: z.boolean().optional(),
  /** Studio notes here which files props such as `gpuName` were written for. See saved-props/written-for.ts. */
  writtenFor: z.record(z.string(), z.string()).optional(),
});

export type Props = z.infer<typeof propsSchema>;

/** Props whose names and values have not been checked yet. */
export type RawProps = Record<string, unknown>;

export const PROP_NAMES = Object.keys(propsSchema.shape);

export function hasAllProps(props: Partial<Props>): boolean {
  return propsSchema.safeParse(props).success;
}

/** Lists the author's own cards: those among the acts, and then the added ones. */
export function listCards({ acts = [], cards = [] }: Props): AuthorCard[] {
  return [...acts.filter((act) => typeof act !== 'string'), ...cards];
}

/** Replaces each card's image in `props`. `place` is how a message names the card, such as "of act 2". */
export async function replaceCardImages(
  props: Props,
  replace: (image: string, place: string) => Promise<string>,
): Promise<void> {
  const replaceImage = async <Card extends AuthorCard>(card: Card, place: string) =>
    card.image ? { ...card, image: await replace(card.image, place) } : card;
  props.acts &&= await Promise.all(
    props.acts.map(async (act, at) =>
      typeof act === 'string' ? act : replaceImage(act, `of act ${at + 1}`),
    ),
  );
  props.cards &&= await Promise.all(props.cards.map((card, at) => replaceImage(card, `of card ${at + 1}`)));
}
