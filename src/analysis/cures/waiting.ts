// Cures for a CPU and a GPU that wait for each other.
import { greatest, sum } from 'd3-array';
import { isHostCopy } from '../../recording/timeline';
import type { Evidence } from '../evidence';
import type { Finding } from '../findings';
import { isInLibrary, isGradScalerSync, listUploads, isUploadingWeights } from '../findings/hidden-sync';
import type { Known } from '../findings/known';
import { scaleToTimedCallMs } from '../findings/slow-op';
import { canCompile } from './prerequisites';
import {
  aboutTheRest,
  atLeastTheRest,
  type CallFacts,
  type CureDetails,
  type CureDefinition,
  forFinding,
} from './definition';

/** These operators wait for the GPU to learn the size of their result. A boolean mask runs `nonzero`. */
const SIZED_BY_DATA = /::_?(nonzero|masked_select|unique|bincount|nms)/;
/** The functions that only bring values to the CPU. */
const READS = ['item', 'tolist', 'cpu', 'to'];
/** More waits than this may belong to a loop whose length depends on the data. */
const MOST_WAITS_BESIDE_A_GRAPH = 2;

// On the model's own stream, even a pinned copy would wait for its turn.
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
// PyTorch pins the target of a non-blocking copy. The target holds garbage until the copy has finished.
const PINNED_READBACK = [
  '-out = y.cpu()',
  '+# {pinnedOutput}',
  '+out = y.to("cpu", non_blocking=True)',
  '+torch.cuda.synchronize()  # {beforeReading}',
];

/** Whether the CPU is busy with this, be it in every call or in the slow ones. */
const isBusyWith = (reason: string, it: Finding) =>
  (it.code === 'gpu-idle' && it.reason === reason) || (it.code === 'slow-tail' && it.under === reason);

const hasDataDependentSizes = ({ operators }: Evidence) =>
  operators.some((it) => SIZED_BY_DATA.test(it.operator ?? ''));

/** A graph replays fixed kernels on fixed shapes, so the data must decide neither. */
function planGraph(known: Known): CureDetails | boolean {
  const { evidence, run } = known;
  if (!evidence || !canCompile(known) || hasDataDependentSizes(evidence)) return false;
  const { syncs, waits, operators } = evidence;
  // A replay overwrites the gradients of the one before it, so accumulating them raises.
  if (run?.autograd?.backward === true || operators.some((it) => it.phase === 'backward')) return false;
  const waitCount = syncs.length > 0 ? sum(syncs, (it) => it.count) : waits;
  if (waitCount > MOST_WAITS_BESIDE_A_GRAPH || run?.execution?.shapesChange) return false;
  const site = syncs.find((it) => !isInLibrary(it) && !isGradScalerSync(evidence, it));
  return site ? { needs: 'remove-sync', site } : true;
}

const asGraph = (_: Finding, { evidence }: CallFacts) => ({ restMs: evidence.breakdown.graphMs });

function planFusedUpdate(finding: Finding, { run, step }: Known): CureDetails | false {
  const optimizer = (run ?? step)?.execution?.fusableOptimizer;
  // A fused Adagrad does not take over GradScaler's check for overflow.
  const endsWait = finding.code === 'hidden-sync' && finding.isScaler && optimizer !== 'Adagrad';
  const applies = endsWait || finding.cause === 'optimizer' || isBusyWith('optimizer', finding);
  return applies && optimizer !== undefined && { optimizer };
}

/** Only a wait for a value, or an explicit sync, can be put off. Any other gives the call a size that it needs. */
function planLaterRead(finding: Finding<'hidden-sync'>, { evidence }: Known): CureDetails | boolean {
  const { kind, site, isScaler, isOutOfReach } = finding;
  if (isScaler || isOutOfReach || !evidence) return false;
  if (kind === 'sync' || site?.call === 'synchronize') return { variant: 'explicit' };
  const isRead = site?.call === undefined ? !hasDataDependentSizes(evidence) : READS.includes(site.call);
  return isRead && (kind === 'readback' || kind === undefined);
}

function canKeepWeights(evidence: Evidence): boolean {
  const uploadedMiB = sum(listUploads(evidence), (it) => it.bytes) / 2 ** 20;
  return isUploadingWeights(evidence) && uploadedMiB <= (evidence.memory?.freeMiB ?? Infinity);
}

function copyDirection({ evidence }: Known): CureDetails {
  const copies = evidence?.operators.filter(isHostCopy) ?? [];
  return { variant: greatest(copies, (it) => it.sumUs)?.kind === 'upload' ? undefined : 'readback' };
}

export const WAITING_CURES = {
  'anomaly-off': {
    answers: forFinding('debug-mode'),
    sample: ['-torch.autograd.set_detect_anomaly(True)', ' loss.backward()'],
  },
  'fused-optimizer': {
    answers: planFusedUpdate,
    sample: ({ optimizer = 'AdamW' }) => [
      `-optimizer = ${optimizer}(params, lr)`,
      `+optimizer = ${optimizer}(params, lr, fused=True)`,
    ],
  },
  'keep-weights': {
    answers: (it, { evidence }) =>
      ((it.code === 'hidden-sync' && it.isOfWeights) || isBusyWith('loop', it)) &&
      evidence &&
      canKeepWeights(evidence),
    mayHelp: ({ evidence }) =>
      canKeepWeights(evidence) && { ms: scaleToTimedCallMs(listUploads(evidence), evidence) },
    leaves: aboutTheRest,
    sample: ['-accelerate.cpu_offload(model)', '+model.cuda()  # {ifItFits}', ' y = model(x)'],
  },
  'upload-once': {
    answers: forFinding('hidden-sync', (it) => it.kind === 'upload' && !it.isOfWeights),
    leaves: atLeastTheRest,
    sample: [
      '+mask = mask.cuda()  # {constant}',
      ' for x in batches:',
      '-    y = model(x * mask.cuda())',
      '+    y = model(x * mask)',
    ],
  },
  'pin-memory': {
    answers: forFinding('hidden-sync', (it, known) => it.kind === 'pageable-copy' && copyDirection(known)),
    // The bus's speed is not recorded, so a time is given only where the compute can hide the whole copy.
    leaves: (finding, facts) =>
      finding.code === 'hidden-sync' && finding.computingMs >= finding.copyingMs
        ? atLeastTheRest(finding, facts)
        : {},
    sample: ({ variant }) => (variant === 'readback' ? PINNED_READBACK : PINNED_UPLOAD),
  },
  'keep-cache': {
    answers: (it, { evidence }) =>
      ((it.code === 'hidden-sync' && it.kind === 'allocator') || isBusyWith('allocator', it)) &&
      evidence?.syncs.some(({ call }) => call === 'empty_cache'),
    leaves: atLeastTheRest,
    sample: [' y = model(x)', '-torch.cuda.empty_cache()'],
  },
  'remove-sync': {
    answers: forFinding('hidden-sync', planLaterRead),
    leaves: atLeastTheRest,
    sample: ({ variant }) =>
      variant === 'explicit'
        ? [' y = model(x)', '-torch.cuda.synchronize()']
        : // A sum in half precision soon stops growing.
          ['-total += loss.item()', '+total += loss.detach().double()', '+# {readLater}'],
  },
  'batch-loop': {
    answers: forFinding('gpu-idle', (it) => it.reason === 'loop' && !(it.site && isInLibrary(it.site))),
    sample: [
      '-y = [f(x).item() for x in batch]',
      '+y = [f(x).reshape(()) for x in batch]',
      '+y = torch.stack(y).tolist()',
    ],
  },
  'static-cache': {
    answers: (it, known) =>
      isBusyWith('kernels', it) && known.run?.execution?.staticCacheCompiles && canCompile(known),
    leaves: asGraph,
    sample: [
      '-y = model.generate(x)',
      '+# {compilesItself}',
      '+y = model.generate(',
      '+    x, cache_implementation="static")',
    ],
  },
  'cuda-graph': {
    answers: (it, known) => isBusyWith('kernels', it) && planGraph(known),
    leaves: asGraph,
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
    answers: (it) => isBusyWith('fixed-cost', it),
    sample: [
      '-fast = torch.compile(f)',
      '-y = fast(model(x))',
      '+fast = torch.compile(lambda x: f(model(x)))',
      '+y = fast(x)',
    ],
  },
  'keep-workers': {
    answers: (it, { run }) => isBusyWith('loader-workers', it) && run?.execution?.startsWorkers,
    sample: [
      ' loader = DataLoader(  # {madeOnce}',
      '     data, batch_size, num_workers=n,',
      '+    persistent_workers=True,',
      ' )',
    ],
  },
  'loader-workers': {
    // More workers make a loader slower if it starts them in each call.
    answers: (it, { run }) =>
      isBusyWith('loader', it) ||
      (isBusyWith('loader-workers', it) && run?.execution?.startsWorkers === false && { variant: 'more' }),
    sample: ({ variant }) => [
      ' loader = DataLoader(  # {madeOnce}',
      ...(variant === 'more'
        ? ['-    data, batch_size, num_workers=n)', '+    data, batch_size, num_workers=2 * n,']
        : ['-    data, batch_size)', '+    data, batch_size, num_workers=8,']),
      '+    persistent_workers=True)',
      '+# {shards}',
    ],
  },
} satisfies Record<string, CureDefinition>;
