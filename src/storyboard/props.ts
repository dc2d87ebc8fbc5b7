import { z } from 'zod';
import { ExpectedError } from '../common/errors';
import { looksLikeTimings } from '../measurement/formats/read';
import { LOCALES } from './words';

const line = z.string().max(200);

/** The props that Studio offers to edit. Their defaults stand in Root.tsx, where Studio saves them. */
export const editableProps = z.object({
  locale: z.enum(LOCALES),
  /** A file under public/. */
  timings: z.string().min(1),
  channel: line,
  /** The timed line of the snippets. */
  code: line.regex(/\S/, 'must not be blank'),
  slowdown: z.number().min(1).max(10),
  /** Added to the checklist. */
  holdSeconds: z.number().min(0).max(600),
  silentAudio: z.boolean(),
});

const allProps = z.strictObject({
  ...editableProps.shape,
  timings: z.union([editableProps.shape.timings, z.record(z.string(), z.unknown()), z.array(z.unknown())], {
    error: 'must name a file under public/, or hold the measurement itself',
  }),
  entry: z.number().int().min(1).optional(),
  gpuName: z.string().min(1).optional(),
  /** Draws the cover picture in place of the video. */
  cover: z.boolean().optional(),
});

export type Props = z.infer<typeof allProps>;

const PROP_NAMES = Object.keys(allProps.shape);

/** Lets a measurement file be the props: whatever is not a prop moves under `timings`. */
function gatherTimings(raw: Record<string, unknown>): Record<string, unknown> {
  const entries = Object.entries(raw);
  const others = Object.fromEntries(entries.filter(([name]) => !PROP_NAMES.includes(name)));
  if (!looksLikeTimings(others)) return raw;
  return { ...Object.fromEntries(entries.filter(([name]) => PROP_NAMES.includes(name))), timings: others };
}

function check<Parsed>(schema: z.ZodType<Parsed>, raw: Record<string, unknown>): Parsed {
  const parsed = schema.safeParse(gatherTimings(raw));
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map((issue) =>
    issue.code === 'unrecognized_keys'
      ? `Unknown prop "${issue.keys.join('", "')}". The props are: ${PROP_NAMES.join(', ')}.`
      : `Invalid prop "${issue.path.join('.')}": ${issue.message}.`,
  );
  throw new ExpectedError(faults.join(' '));
}

export function parseProps(raw: Record<string, unknown>): Props {
  return check(allProps, raw);
}

/** For props that will be laid over the defaults. */
export function parseSomeProps(raw: Record<string, unknown>): Partial<Props> {
  return check(allProps.partial(), raw);
}
