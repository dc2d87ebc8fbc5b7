export type FindingCode =
  | 'missed-work'
  | 'too-short'
  | 'no-early-return'
  | 'drift'
  | 'noisy'
  | 'few-samples'
  | 'throttled'
  | 'shared-gpu'
  | 'launch-blocking'
  | 'profiled'
  | 'output-differs';

export interface Finding {
  code: FindingCode;
  /** In English: what happened, then what to do. */
  message: string;
}

export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${count.toLocaleString('en', { maximumFractionDigits: 1 })} ${count === 1 ? singular : plural}`;
}
