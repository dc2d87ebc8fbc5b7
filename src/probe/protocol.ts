// What a probe replies to the runner. protocol.py has the same fields on Python's side.
import * as z from 'zod';

/** Starts a line of a probe's standard output that is a reply. A login banner may surround it. */
export const REPLY_MARKER = '@gpu-timing-probe ';

export const replySchema = z.union([
  z.object({ failure: z.string(), cause: z.enum(['no-torch', 'no-gpu', 'other']) }),
  z.object({
    /** One, or the two of a pair. */
    results: z.array(z.looseObject({})),
    /** Gzipped, then in base64. */
    traces: z.array(z.string().nullable()).optional(),
    /** Fuller results follow within this time. If the profiler crashes or hangs, these ones are saved. */
    moreWithinSeconds: z.number().optional(),
    /** The trials so far. The probe sets its own time limits on those that follow. */
    isUnfinished: z.boolean().optional(),
  }),
]);

export type Reply = z.infer<typeof replySchema>;
export type SuccessReply = Extract<Reply, { results: unknown }>;
