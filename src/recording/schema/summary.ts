// One entry of the summary format, which holds the statistics of three clocks and no samples.
import * as z from 'zod';
import { milliseconds, text, wholeNumber } from './values';

const clockSchema = z
  .object({ min_ms: milliseconds, median_ms: milliseconds, p95_ms: milliseconds, max_ms: milliseconds })
  .refine((it) => it.min_ms <= it.median_ms && it.median_ms <= it.p95_ms && it.p95_ms <= it.max_ms, {
    error: 'min_ms, median_ms, p95_ms and max_ms must ascend',
    when: ({ issues }) => issues.length === 0,
  });

export const summaryEntrySchema = z.object({
  width: z.number().positive().optional(),
  height: z.number().positive().optional(),
  samples: z.number().int().positive().optional(),
  warmup: wholeNumber.optional(),
  host_submit: clockSchema,
  cuda_event_span: clockSchema,
  wall_completion: clockSchema,
  batch_cuda_ms_per_frame: milliseconds.optional(),
  batch_wall_ms_per_frame: milliseconds.optional(),
  output_matches_synchronous_reference: z.boolean().optional(),
  output_sha256: text('hash').optional(),
});

export type SummaryClock = z.infer<typeof clockSchema>;
