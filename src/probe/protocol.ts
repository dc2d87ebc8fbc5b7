import { z } from 'zod';

/** Starts the one line of a probe's standard output that is its reply. A login banner may surround it. */
export const REPLY_MARKER = '@gpu-timing-probe ';

export const replySchema = z.union([
  z.object({ failure: z.string(), cause: z.enum(['no-torch', 'no-gpu', 'other']) }),
  /** The trace is gzipped, then in base64. */
  z.object({ result: z.looseObject({}), trace: z.string().optional() }),
]);

export type Reply = z.infer<typeof replySchema>;
