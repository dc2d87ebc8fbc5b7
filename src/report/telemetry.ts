import { type Statistics, summarizeKnown } from '../measurement/analysis/statistics';
import type { Run } from '../measurement/run';

export const GAUGES = [
  { key: 'smClockMHz', label: 'SM clock', unit: 'MHz' },
  { key: 'memoryClockMHz', label: 'Memory clock', unit: 'MHz' },
  { key: 'powerW', label: 'Power', unit: 'W' },
  { key: 'loadPercent', label: 'Load', unit: '%' },
  { key: 'memoryUsedMiB', label: 'Memory used', unit: 'MiB' },
] as const;

export type Gauge = (typeof GAUGES)[number];

export function gaugeStatistics(run: Run, { key }: Gauge): Statistics | undefined {
  return summarizeKnown(run.telemetry?.[key]);
}
