import { mapDefined } from '../common/map-defined';
import { toScreenText } from '../common/screen-text';
import type { TimeUnit } from '../common/units';
import type { Analysis } from '../analysis/run-analysis';
import type { Run } from '../recording/run';
import { type Credits, shortenGpuName } from '../parts/footer';
import type { LayoutKit } from '../parts/layout-kit';
import type { DrawnCall } from '../parts/timeline/drawn-call';
import type { Words } from '../words';
import {
  formatWholeNumber,
  formatFactor,
  formatWholePercent,
  formatFilmTime,
  chooseSharedUnit,
} from '../words/figures';
import { type Figures, type TextFormatter, fillValue } from '../words/placeholders';
import { listAllCaveats, listGraveCaveats } from './caveats';
import { buildDrawnCall } from './drawn-call';
import { type RunSummary, summarizeRun } from './run-summary';
import { type RunWording, chooseRunWording } from './run-wording';
import { SKETCHES } from './sketches';
import type { AuthorNames } from './story';

/** One measurement, ready to be told in one language. Acts, cover, subtitles and post all read from it. */
export interface RunStory extends RunSummary {
  wording: RunWording;
  call: DrawnCall;
  /** What `say` puts into placeholders. */
  figures: Figures;
  say: TextFormatter;
  unit: TimeUnit;
  show: (ms: number) => string;
  count: (value: number) => string;
  /** Labels for the GPU's longest bar, the longest first. `gpuNames` give its time, and `workNames` its code. */
  gpuNames: string[];
  workNames: string[];
  code: string;
  gpu: string | undefined;
  workload: string;
  credits: Credits;
  /** With the lesser caveats too, for a film in which the exact times matter. */
  fullCredits: Credits;
}

/** What the act "call" plays. */
export interface CallPlayback {
  /** A recorded call, a sketch of its kind, or the diagram of the queue. */
  call: DrawnCall | 'diagram';
  /** Says what kind of picture this is. */
  note: string;
  /** The file and line that waits. */
  site?: string;
  /** Labels for work whose start is unknown, the longest first. */
  gpuNames?: string[];
}

export const NEEDS_RUN = 'a measurement. A trace holds no event timing, and makes the profile film only';

export const [FORWARD_CALL, TRAINING_STEP] = ['model(x)', 'train_step()'];

/** The probe calls unnamed work "model.py:make", of which only the function means anything to a viewer. */
export const stripFileName = (name: string): string => toScreenText(name).replace(/^\S+\.py:(?=\S)/, '');

/** The names of several runs, with their files where only those tell them apart. */
export function listDistinctNames(runs: Run[]): string[] {
  const full = runs.map(({ workload }) => toScreenText(workload.name));
  const short = full.map(stripFileName);
  return new Set(short).size < new Set(full).size ? full : short;
}

function gpuNamesOf(
  { busy, whole }: RunSummary,
  { events }: RunWording,
  show: RunStory['show'],
  { labels }: Words,
): string[] {
  if (events === 'missedWork') return [fillValue(labels.wholeCall, show(whole))];
  const isKnown = busy && ['work', 'partlyIdle', 'gpuAlone'].includes(events);
  return [isKnown ? fillValue(labels.work, show(busy)) : fillValue(labels.byEvents, show(whole))];
}

function holderOf({ diagnosis: { pace }, breakdown }: Analysis) {
  if (pace === 'gpu' || pace === 'copies') return 'cpuWaitedAnyway';
  return breakdown?.starved ? 'allCpuBound' : 'callHoldsCpu';
}

/** The run's own call. A file with no timeline gets a sketch of its kind of call, if there is one. */
export function buildCallPlayback(
  { run, waitSite, wording: story, call, gpuNames }: RunStory,
  { labels }: Words,
): CallPlayback {
  const { timeline } = run;
  const sketch = timeline ? undefined : SKETCHES[story.call];
  const note = sketch ? labels.diagram : timeline ? labels.underProfiler : labels.noTimeline;
  return { call: sketch ?? call, note, site: waitSite, gpuNames };
}

/** `sharedUnit` is given by a film that shows this measurement beside another. */
export function buildRunStory(
  analysis: Analysis,
  names: AuthorNames,
  kit: LayoutKit,
  sharedUnit?: TimeUnit,
): RunStory {
  const { words } = kit;
  const known = summarizeRun(analysis);
  const { run, submit, whole } = known;
  const call = buildDrawnCall(known);
  const story = chooseRunWording(known, call.streams.length);

  const unit = sharedUnit ?? chooseSharedUnit(submit, call.end);
  const show = (ms: number) => formatFilmTime(ms, unit, words);
  const count = (value: number) => formatWholeNumber(value, words);
  const gpu = run.device.name && toScreenText(run.device.name);
  const workload = names.workload || stripFileName(run.workload.name);
  const figures = {
    timer: show(submit),
    events: show(known.event),
    synced: show(known.wall),
    total: show(whole),
    factor: story.call === 'inconsistent' ? undefined : formatFactor(whole, submit, words),
    busy: mapDefined(known.busy, show),
    idle: mapDefined(known.idleShare, formatWholePercent),
    wait: mapDefined(known.wait, show),
    saving: mapDefined(analysis.diagnosis.cheapSyncShare, (share) =>
      formatWholePercent(Math.max(share, 0.01)),
    ),
    held: words.labels[holderOf(analysis)],
    mean: mapDefined(known.mean, show),
    kernels: mapDefined(known.kernels, (kernels) => words.counts.kernels(count(kernels), kernels)),
    runs: mapDefined(run.sampleCount, (runs) => words.counts.runs(count(runs), runs)),
    gpu: gpu && shortenGpuName(gpu),
    workload,
  };

  // A forward pass cannot stand for a step with a backward one.
  const code = known.mode === 'training' && names.code === FORWARD_CALL ? TRAINING_STEP : names.code;
  const isTotalOnly = call.streams.flat().some(({ kind }) => kind === 'total');
  const gpuNames = [
    ...(isTotalOnly && story.events === 'partlyIdle'
      ? [fillValue(words.labels.workSomewhere, show(known.busy ?? 0))]
      : []),
    ...gpuNamesOf(known, story, show, words),
  ];
  const whose = { names: gpu ? [shortenGpuName(gpu), workload] : [workload], channel: names.channel };
  const isPlaced = call.streams.flat().every(({ kind }) => kind !== 'window');
  return {
    ...known,
    wording: story,
    call,
    figures,
    say: kit.sayWith(figures),
    unit,
    show,
    count,
    gpuNames,
    workNames: isPlaced ? [code] : gpuNames,
    code,
    gpu,
    workload,
    credits: { ...whose, ...listGraveCaveats(analysis, words) },
    fullCredits: { ...whose, ...listAllCaveats(analysis, words) },
  };
}
