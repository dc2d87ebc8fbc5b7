// The story of one measurement: what its timers read, and why. The explainer film tells it, and other films build on it.
import type { Analysis } from '../analysis/run-analysis';
import { mapDefined } from '../common/map-defined';
import { toScreenText } from '../common/screen-text';
import type { TimeUnit } from '../common/units';
import { type Credits, shortenGpuName } from '../parts/footer';
import type { LayoutKit } from '../parts/layout-kit';
import type { DrawnCall } from '../parts/timeline/drawn-call';
import type { Words } from '../words';
import {
  chooseSharedUnit,
  formatCounted,
  formatFactor,
  formatFilmTime,
  formatWholePercent,
} from '../words/figures';
import { type Figures, fillValue, type TextFormatter } from '../words/placeholders';
import { listAllCaveats, listGraveCaveats } from './caveats';
import { buildDrawnCall } from './drawn-call';
import { type AuthorNames, stripFileName } from './names';
import { type AutogradMode, getAutogradMode, getGpuBusyMs, getKernelCount } from './run-facts';
import { chooseRunWording, type RunWording } from './run-wording';
import { SKETCHES } from './sketches';

export interface RunStory extends Analysis {
  wording: RunWording;
  /** The median of a timer with no sync. */
  submitMs: number;
  /** The median between the CUDA events. */
  eventMs: number;
  /** The median of a timer with a sync. */
  wallMs: number;
  /** The median of `clock`, which covers all of the call's work. */
  totalMs: number;
  /** How long the GPU worked, if the recording shows it. */
  busyMs?: number;
  mode?: AutogradMode;
  kernelCount?: number;
  /** The call as the CPU's and the GPU's lanes show it. */
  call: DrawnCall;
  /** The values that `say` puts into placeholders. */
  figures: Figures;
  say: TextFormatter;
  unit: TimeUnit;
  /** Formats a time in `unit`. */
  formatTime: (ms: number) => string;
  /** Labels that give the time of the GPU's longest bar, the longest label first. The first that fits is drawn. */
  gpuLabels: string[];
  /** Labels for the same bar that give its code, if it is known when the work ran. */
  codeLabels: string[];
  /** The timed line, such as "model(x)". */
  code: string;
  gpu: string | undefined;
  workload: string;
  credits: Credits;
  /** The credits with the minor caveats too, for a film in which the exact times matter. */
  fullCredits: Credits;
}

export const NEEDS_RUN = 'a measurement. A trace holds no event timing, and makes the profile film only';

/** The default of the `code` prop. */
export const FORWARD_CALL = 'model(x)';
const TRAINING_STEP = 'train_step()';

/** Lists the labels of the GPU's longest bar. A time is called the GPU's work only if the recording shows that it is. */
function listGpuLabels(
  analysis: Analysis,
  call: DrawnCall,
  { events }: RunWording,
  formatTime: RunStory['formatTime'],
  { labels }: Words,
): string[] {
  const wholeTime = formatTime(analysis.clock.median);
  if (events === 'missedWork') return [fillValue(labels.wholeCall, wholeTime)];
  const busyMs = getGpuBusyMs(analysis);
  if (!busyMs || !['work', 'partlyIdle', 'gpuAlone'].includes(events))
    return [fillValue(labels.byEvents, wholeTime)];
  const isOnlySumKnown = events === 'partlyIdle' && call.streams.flat().some(({ kind }) => kind === 'total');
  const texts = isOnlySumKnown ? [labels.workSomewhere, labels.work] : [labels.work];
  return texts.map((text) => fillValue(text, formatTime(busyMs)));
}

/** Chooses the label for {held}, which says why the call does not return early. */
function chooseHeldKey({ diagnosis: { pace }, breakdown }: Analysis) {
  if (pace === 'gpu' || pace === 'copies') return 'cpuWaitedAnyway';
  return breakdown?.starved ? 'allCpuBound' : 'callHoldsCpu';
}

function formatRunFigures(
  analysis: Analysis,
  wording: RunWording,
  formatTime: RunStory['formatTime'],
  words: Words,
): Figures {
  const { run, clock, breakdown, diagnosis, slowTail, isAllGpuWork } = analysis;
  const submitMs = run.submitMs.median;
  return {
    timer: formatTime(submitMs),
    events: formatTime(run.eventMs.median),
    synced: formatTime(run.wallMs.median),
    total: formatTime(clock.median),
    factor: wording.call === 'inconsistent' ? undefined : formatFactor(clock.median, submitMs, words),
    busy: mapDefined(getGpuBusyMs(analysis), formatTime),
    idle: mapDefined(isAllGpuWork ? 0 : breakdown?.idleShare, formatWholePercent),
    wait: mapDefined(breakdown?.hiddenSync?.waitMs, formatTime),
    // The texts say "saves at most {saving}", so a tiny share is rounded up to 1%.
    saving: mapDefined(diagnosis.cheapSyncShare, (share) => formatWholePercent(Math.max(share, 0.01))),
    held: words.labels[chooseHeldKey(analysis)],
    mean: mapDefined(slowTail?.meanMs, formatTime),
    kernels: mapDefined(getKernelCount(analysis), (count) => formatCounted(count, 'kernels', words)),
    runs: mapDefined(run.sampleCount, (count) => formatCounted(count, 'runs', words)),
  };
}

/** A film that shows this measurement beside others passes the `sharedUnit` of all their times. */
export function buildRunStory(
  analysis: Analysis,
  names: AuthorNames,
  kit: LayoutKit,
  sharedUnit?: TimeUnit,
): RunStory {
  const { words } = kit;
  const { run, clock } = analysis;
  const call = buildDrawnCall(analysis);
  const wording = chooseRunWording(analysis, call.streams.length);
  const unit = sharedUnit ?? chooseSharedUnit(run.submitMs.median, call.end);
  const formatTime = (ms: number) => formatFilmTime(ms, unit, words);

  const gpu = run.device.name && toScreenText(run.device.name);
  const workload = names.workload || stripFileName(run.workload.name);
  const shortGpu = gpu && shortenGpuName(gpu);
  const figures = { ...formatRunFigures(analysis, wording, formatTime, words), gpu: shortGpu, workload };
  const mode = getAutogradMode(analysis);
  // The default line is a forward pass, which cannot stand for a step that also runs a backward pass.
  const code = mode === 'training' && names.code === FORWARD_CALL ? TRAINING_STEP : names.code;
  const gpuLabels = listGpuLabels(analysis, call, wording, formatTime, words);
  const hasUnknownTimes = call.streams.flat().some(({ kind }) => kind === 'window');
  const byline = { names: shortGpu ? [shortGpu, workload] : [workload], channel: names.channel };
  return {
    ...analysis,
    wording,
    submitMs: run.submitMs.median,
    eventMs: run.eventMs.median,
    wallMs: run.wallMs.median,
    totalMs: clock.median,
    busyMs: getGpuBusyMs(analysis),
    mode,
    kernelCount: getKernelCount(analysis),
    call,
    figures,
    say: kit.sayWith(figures),
    unit,
    formatTime,
    gpuLabels,
    codeLabels: hasUnknownTimes ? gpuLabels : [code],
    code,
    gpu,
    workload,
    credits: { ...byline, ...listGraveCaveats(analysis, words) },
    fullCredits: { ...byline, ...listAllCaveats(analysis, words) },
  };
}

/** What the act "call" plays. */
export interface CallPlayback {
  /** A recorded call, or a sketch of a typical call of its kind. */
  call: DrawnCall;
  /** A note that tells the viewer which kind of picture this is. */
  note: string;
  /** The place where a hidden sync waits, such as "train.py:30". */
  site?: string;
  /** Labels for work whose start is unknown, the longest label first. */
  gpuLabels?: string[];
}

/** Plays the recorded call. A file with no timeline gets a sketch of its kind of call instead, if there is one. */
export function buildCallPlayback(story: RunStory, { labels }: Words): CallPlayback {
  const { run, breakdown, wording, call, gpuLabels } = story;
  const waitSite = breakdown?.hiddenSync?.site;
  const site = waitSite && toScreenText(`${waitSite.file}:${waitSite.line}`);
  if (run.timeline)
    return { call, note: run.script ? labels.stepUnderProfiler : labels.underProfiler, site, gpuLabels };
  const sketch = SKETCHES[wording.call];
  return { call: sketch ?? call, note: sketch ? labels.diagram : labels.noTimeline, site, gpuLabels };
}
