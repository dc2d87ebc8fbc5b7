// Defines the cures for a CPU and a GPU that wait for each other.
import { greatest, sum } from 'd3-array';
import { countEvents, isHostCopy } from '../../recording/timeline';
import type { CallFacts } from '../call-facts';
import { sumLoaderShare } from '../cpu-costs';
import {
  isGradScalerSync,
  isInLibrary,
  isSizedByData,
  isUploadingWeights,
  listUploads,
} from '../findings/hidden-sync';
import { scaleToTimedCallMs } from '../findings/operator-rows';
import type { Finding, IdleReason } from '../findings/types';
import {
  type Applies,
  type CureDefinition,
  estimateRest,
  estimateRestAsLimit,
  forFinding,
  type TimeAfterCure,
} from './definition';
import { canCompile } from './prerequisites';
import type { CureDetails, WaitingCureCode } from './types';

/** These methods of a tensor only bring its values to the CPU. */
const READ_METHODS = ['item', 'tolist', 'cpu', 'to'];
/** More waits than this may belong to a loop whose length depends on the data, which a graph cannot hold. */
const MOST_WAITS_BESIDE_A_GRAPH = 2;

/** On the model's own stream, even a pinned copy would wait for its turn. */
const PINNED_UPLOAD = [
  '+# {pinnedLoader}',
  '+s = torch.cuda.Stream()',
  '+main = torch.cuda.current_stream()',
  ' for x in loader:',
  '-    x = x.cuda()',
  '+    with torch.cuda.stream(s):',
  '+        x = x.cuda(non_blocking=True)',
  '+    main.wait_stream(s)',
  '+    x.record_stream(main)',
];
/** PyTorch pins the target of a non-blocking copy. The target holds garbage until the copy has finished. */
const PINNED_READBACK = [
  '-out = y.cpu()',
  '+# {pinnedOutput}',
  '+out = y.to("cpu", non_blocking=True)',
  '+torch.cuda.synchronize()  # {beforeReading}',
];

/** Whether the finding shows the CPU busy with this, be it in every call or only in the slow ones. */
function isCpuBusyWith(reason: IdleReason['reason'], finding: Finding): boolean {
  if (finding.code === 'slow-tail') return finding.under === reason;
  return finding.code === 'gpu-idle' && finding.reason === reason;
}

const hasDataDependentSizes = ({ operators }: CallFacts) => operators.some(isSizedByData);

/** A CUDA graph replays fixed kernels on fixed shapes, so the data must decide neither. */
function planGraph(facts: CallFacts): Applies {
  const { run, syncs, operators, execution } = facts;
  if (!canCompile(facts) || hasDataDependentSizes(facts) || execution.shapesChange) return false;
  // A replay overwrites the gradients of the one before it, so accumulating them raises an error.
  if (run?.autograd?.backward || operators.some((row) => row.phase === 'backward')) return false;
  const waitCount = syncs.length > 0 ? countEvents(syncs) : facts.waitCount;
  if (waitCount > MOST_WAITS_BESIDE_A_GRAPH) return false;
  const ownSync = syncs.find((site) => !isInLibrary(site) && !isGradScalerSync(facts, site));
  return ownSync ? { needs: 'remove-sync', site: ownSync } : true;
}

function estimateGraphTime(_finding: Finding, { breakdown }: CallFacts): TimeAfterCure {
  return { restMs: breakdown?.graphMs };
}

function planFusedUpdate(finding: Finding, { execution }: CallFacts): Applies {
  const optimizer = execution.fusableOptimizer;
  // A fused optimizer takes over GradScaler's check for overflow, and so ends its wait. Adagrad does not.
  const endsWait = finding.code === 'hidden-sync' && finding.isScaler && optimizer !== 'Adagrad';
  const helps = endsWait || finding.cause === 'optimizer' || isCpuBusyWith('optimizer', finding);
  return helps && optimizer !== undefined && { optimizer };
}

/** Only a wait for a value, or an explicit sync, can be put off. Any other gives the call a size that it needs. */
function planLaterRead(
  { kind, site, isScaler, isOutOfReach }: Finding<'hidden-sync'>,
  facts: CallFacts,
): Applies {
  if (isScaler || isOutOfReach) return false;
  if (kind === 'sync' || site?.call === 'synchronize') return { variant: 'explicit' };
  if (site?.call === undefined) return kind === 'readback' && !hasDataDependentSizes(facts);
  return READ_METHODS.includes(site.call) && (kind === 'readback' || kind === undefined);
}

function canKeepWeights(facts: CallFacts): boolean {
  const uploadedMiB = sum(listUploads(facts), (row) => row.bytes) / 2 ** 20;
  return isUploadingWeights(facts) && uploadedMiB <= (facts.memory?.freeMiB ?? Infinity);
}

function findCopyDirection({ operators }: CallFacts): CureDetails {
  const costliestCopy = greatest(operators.filter(isHostCopy), (row) => row.sumUs);
  return { variant: costliestCopy?.kind === 'upload' ? undefined : 'readback' };
}

function planLoopRemoval({
  isSequential,
  model,
  rounds,
  kernels,
  waits,
  hides,
}: Finding<'python-loop'>): Applies {
  // Nothing shows whether the calls that a library makes depend on each other.
  if (hides?.kind === 'model') return false;
  // A loop that waits in each round gets `batch-loop`, which says more.
  if (!isSequential) {
    const plainVariant = kernels === 0 ? 'filling' : undefined;
    return waits < rounds && { variant: hides ? 'hidden' : model ? 'model' : plainVariant };
  }
  // No stock operation feeds a model's answer back to it through the CPU.
  return !(model && waits > 0) && { variant: 'sequential' };
}

/** The GPU also idles while the CPU does other things, which no change to the loader can save. */
function limitToLoaderTime({ code, savedMs = 0 }: Finding, { cpuCosts, callMs }: CallFacts): TimeAfterCure {
  return code === 'gpu-idle' ? { affectedMs: Math.min(savedMs, sumLoaderShare(cpuCosts) * callMs) } : {};
}

const PLAIN_LOOP_SAMPLE = [
  '-for k in range(n):',
  '-    counts[k] = (x == k).sum()',
  '+counts = x.bincount(minlength=n)',
];
const LOOP_SAMPLES: Record<string, string[]> = {
  model: ['-y = [model(x[None]) for x in batch]', '-y = torch.cat(y)', '+y = model(batch)'],
  filling: ['-for i, value in enumerate(values):', '-    x[i] = value', '+x = torch.tensor(values)'],
  hidden: ['-total = sum(x)', '+total = x.sum(0)'],
  sequential: ['-for t in range(1, len(x)):', '-    x[t] += x[t - 1]', '+x = x.cumsum(0)'],
};

export const WAITING_CURES: Record<WaitingCureCode, CureDefinition> = {
  'anomaly-off': {
    appliesTo: forFinding('debug-mode'),
    sample: ['-torch.autograd.set_detect_anomaly(True)', ' loss.backward()'],
  },
  'remove-loop': {
    appliesTo: forFinding('python-loop', planLoopRemoval),
    sample: ({ variant = '' }) => LOOP_SAMPLES[variant] ?? PLAIN_LOOP_SAMPLE,
  },
  'compute-on-gpu': {
    // An optimizer works on the CPU on purpose, to save the GPU's memory.
    appliesTo: forFinding('cpu-tensors', ({ line }) => line.under !== 'optimizer'),
    sample: ['-mask = torch.ones(n, n).tril().cuda()', '+mask = torch.ones(n, n, device="cuda").tril()'],
  },
  'fused-optimizer': {
    appliesTo: planFusedUpdate,
    sample: ({ optimizer = 'AdamW' }) => [
      `-optimizer = ${optimizer}(params, lr)`,
      `+optimizer = ${optimizer}(params, lr, fused=True)`,
    ],
  },
  'keep-weights': {
    appliesTo: (finding, facts) =>
      ((finding.code === 'hidden-sync' && finding.isOfWeights) || isCpuBusyWith('loop', finding)) &&
      canKeepWeights(facts),
    estimateWithoutFinding: (facts) =>
      canKeepWeights(facts) ? { affectedMs: scaleToTimedCallMs(listUploads(facts), facts) } : undefined,
    estimateTimeAfter: estimateRest,
    sample: ['-accelerate.cpu_offload(model)', '+model.cuda()  # {ifItFits}', ' y = model(x)'],
  },
  'upload-once': {
    appliesTo: forFinding('hidden-sync', (finding) => finding.kind === 'upload' && !finding.isOfWeights),
    estimateTimeAfter: estimateRestAsLimit,
    sample: [
      '+mask = mask.cuda()  # {constant}',
      ' for x in batches:',
      '-    y = model(x * mask.cuda())',
      '+    y = model(x * mask)',
    ],
  },
  'pin-memory': {
    appliesTo: forFinding(
      'hidden-sync',
      (finding, facts) => finding.kind === 'pageable-copy' && findCopyDirection(facts),
    ),
    // The bus's speed is not recorded, so a time is given only where the compute can hide the whole copy.
    estimateTimeAfter: (finding, facts) =>
      finding.code === 'hidden-sync' && finding.computingMs >= finding.copyingMs
        ? estimateRestAsLimit(finding, facts)
        : {},
    sample: ({ variant }) => (variant === 'readback' ? PINNED_READBACK : PINNED_UPLOAD),
  },
  'keep-cache': {
    appliesTo: (finding, { syncs }) =>
      ((finding.code === 'hidden-sync' && finding.kind === 'allocator') ||
        isCpuBusyWith('allocator', finding)) &&
      syncs.some(({ call }) => call === 'empty_cache'),
    estimateTimeAfter: estimateRestAsLimit,
    sample: [' y = model(x)', '-torch.cuda.empty_cache()'],
  },
  'remove-sync': {
    appliesTo: forFinding('hidden-sync', planLaterRead),
    estimateTimeAfter: estimateRestAsLimit,
    sample: ({ variant }) =>
      variant === 'explicit'
        ? [' y = model(x)', '-torch.cuda.synchronize()']
        : // A sum in half precision soon stops growing.
          ['-total += loss.item()', '+total += loss.detach().double()', '+# {readLater}'],
  },
  'batch-loop': {
    appliesTo: (finding) =>
      finding.code === 'python-loop'
        ? !finding.isSequential && finding.hides?.kind !== 'model' && finding.waits >= finding.rounds
        : finding.code === 'gpu-idle' && finding.reason === 'loop' && !isInLibrary(finding.site),
    sample: [
      '-y = [f(x).item() for x in batch]',
      '+y = [f(x).reshape(()) for x in batch]',
      '+y = torch.stack(y).tolist()',
    ],
  },
  'static-cache': {
    appliesTo: (finding, facts) =>
      isCpuBusyWith('kernels', finding) && facts.execution.staticCacheCompiles && canCompile(facts),
    estimateTimeAfter: estimateGraphTime,
    sample: [
      '-y = model.generate(x)',
      '+# {compilesItself}',
      '+y = model.generate(',
      '+    x, cache_implementation="static")',
    ],
  },
  'cuda-graph': {
    appliesTo: (finding, facts) => isCpuBusyWith('kernels', finding) && planGraph(facts),
    estimateTimeAfter: estimateGraphTime,
    tune: ['reduce-overhead', 'graph'],
    sample: [
      '-y = model(x)',
      '+fast = torch.compile(',
      '+    model, mode="reduce-overhead")',
      '+# {overwritten}',
      '+with torch.no_grad():  # {inferenceOnly}',
      '+    y = fast(x).clone()',
    ],
  },
  'compile-more': {
    appliesTo: (finding) => isCpuBusyWith('fixed-cost', finding),
    sample: [
      '-fast = torch.compile(f)',
      '-y = fast(model(x))',
      '+fast = torch.compile(lambda x: f(model(x)))',
      '+y = fast(x)',
    ],
  },
  'keep-workers': {
    appliesTo: (finding, { execution }) =>
      isCpuBusyWith('loader-workers', finding) && execution.startsWorkers,
    estimateTimeAfter: limitToLoaderTime,
    sample: [
      ' loader = DataLoader(  # {madeOnce}',
      '     data, batch_size, num_workers=n,',
      '+    persistent_workers=True,',
      ' )',
    ],
  },
  'loader-workers': {
    // More workers make a loader slower if it starts them in each call.
    appliesTo: (finding, { execution }) =>
      isCpuBusyWith('loader', finding) ||
      (isCpuBusyWith('loader-workers', finding) && execution.startsWorkers === false && { variant: 'more' }),
    estimateTimeAfter: limitToLoaderTime,
    sample: ({ variant }) => [
      ' loader = DataLoader(  # {madeOnce}',
      ...(variant === 'more'
        ? ['-    data, batch_size, num_workers=n)', '+    data, batch_size, num_workers=2 * n,']
        : ['-    data, batch_size)', '+    data, batch_size, num_workers=8,']),
      '+    persistent_workers=True)',
      '+# {shards}',
    ],
  },
};
