// The schema of a card, which is an act that the author writes in the `cards` or the `acts` prop.
import * as z from 'zod';

export const authorCardSchema = z
  .strictObject({
    title: z.string().max(200).optional(),
    text: z.string().max(600).optional(),
    code: z.string().max(2000).optional(),
    /** A file's name, or the picture itself as a data URL. */
    image: z.string().optional(),
    /** A formula, written in TeX. */
    formula: z.string().max(1000).optional(),
    /** Puts the title, the text and the code into the post too. */
    post: z.boolean().optional(),
    seconds: z.number().min(1).max(60).optional(),
  })
  .refine(
    ({ title, text, code, image, formula }) => [title, text, code, image, formula].join('').trim(),
    'a card needs a title, a text, code, an image or a formula',
  );

export type AuthorCard = z.infer<typeof authorCardSchema>;

/** A card of the `cards` prop names the act beside which it stands. The name is checked with those of `acts`. */
export const addedCardSchema = authorCardSchema
  .safeExtend({ after: z.string().optional(), before: z.string().optional() })
  .refine(({ after, before }) => !(after && before), 'a card takes "after" or "before", and not both');

export type AddedCard = z.infer<typeof addedCardSchema>;
