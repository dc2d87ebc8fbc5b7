// Cures for a CPU and a GPU that wait for each other.
import { greatest } from 'd3-array';
import { isHostCopy } from '../../timeline';
import { type Evidence, generates } from '../evidence';
import type { Finding } from '../findings';
import { isInLibrary, isOfScaler, uploadsOf, uploadsWeights } from '../findings/hidden-sync';
import { partOfCallMs } from '../findings/slow-work';
import { type CureDetails, type CureRecord, on } from './record';

const LOADER = ' loader = DataLoader(';
const REPLAYED = [
  '-y = model(x)',
  '+fast = torch.compile(',
  '+    model, mode="reduce-overhead")',
  '+# {overwritten}',
  '+y = fast(x).clone()',
];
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

const hasSyncs = ({ syncs, waits }: Evidence) => syncs.length > 0 || waits > 0;

/** A bare graph suits code that is not compiled and has no syncs, or only syncs that the user can remove. */
function asBareGraph(evidence: Evidence): CureDetails | boolean {
  const [site] = evidence.syncs;
  if (!hasSyncs(evidence)) return !evidence.compiled;
  if (!site || evidence.syncs.some(isInLibrary)) return false;
  return { needs: isOfScaler(evidence) ? 'fused-optimizer' : 'remove-sync', sync: { site } };
}

function copyDirection(evidence?: Evidence): CureDetails {
  const copies = evidence?.operators.filter(isHostCopy) ?? [];
  return { variant: greatest(copies, (it) => it.sumUs)?.kind === 'upload' ? undefined : 'readback' };
}

export const WAITING_CURES = {
  'anomaly-off': {
    answers: (it, evidence) =>
      it.code === 'debug-mode' ||
      (isBusyWith('backward', it) && evidence?.anomalyMode === undefined && { variant: 'guess' }),
    sample: ['-torch.autograd.set_detect_anomaly(True)', ' loss.backward()'],
  },
  'fused-optimizer': {
    answers: (it) =>
      (it.code === 'hidden-sync' && it.isScaler) || it.cause === 'optimizer' || isBusyWith('optimizer', it),
    sample: ['-optimizer = AdamW(params, lr)', '+optimizer = AdamW(params, lr, fused=True)'],
  },
  'keep-weights': {
    answers: (it, evidence) =>
      (it.code === 'hidden-sync' && it.isOfWeights) ||
      (isBusyWith('loop', it) && evidence && uploadsWeights(evidence)),
    mayHelpMs: (evidence) => (uploadsWeights(evidence) ? partOfCallMs(uploadsOf(evidence), evidence) : 0),
    // The CPU's work of moving each weight goes too.
    isUnbounded: () => true,
    sample: ['-accelerate.cpu_offload(model)', '+model.cuda()  # {ifItFits}', ' y = model(x)'],
  },
  'upload-once': {
    answers: on('hidden-sync', (it) => it.kind === 'upload'),
    sample: [
      '+mask = mask.cuda()  # {constant}',
      ' for x in batches:',
      '-    y = model(x * mask.cuda())',
      '+    y = model(x * mask)',
    ],
  },
  'pin-memory': {
    answers: on('hidden-sync', (it, evidence) => it.kind === 'pageable-copy' && copyDirection(evidence)),
    sample: ({ variant }) => (variant === 'readback' ? PINNED_READBACK : PINNED_UPLOAD),
  },
  'keep-cache': {
    answers: (it) => (it.code === 'hidden-sync' && it.kind === 'allocator') || isBusyWith('allocator', it),
    sample: [' y = model(x)', '-torch.cuda.empty_cache()'],
  },
  'remove-sync': {
    answers: (it) => (it.code === 'hidden-sync' && !it.isOutOfReach) || isBusyWith('backward', it),
    // A sum in half precision soon stops growing.
    sample: ['-total += loss.item()', '+total += loss.detach().double()', '+# {readLater}'],
  },
  'batch-loop': {
    answers: (it) => isBusyWith('loop', it),
    sample: ['-y = [f(x).item() for x in batch]', '+y = torch.vmap(f)(batch).flatten().tolist()'],
  },
  'cuda-graph': {
    answers: (it, evidence) => isBusyWith('kernels', it) && evidence && asBareGraph(evidence),
    tune: ['graph', 'reduce-overhead'],
    sample: REPLAYED,
  },
  'static-cache': {
    answers: (it, evidence) =>
      isBusyWith('kernels', it) && evidence && !evidence.compiled && generates(evidence),
    isUnbounded: () => true,
    tune: ['reduce-overhead'],
    sample: [
      '-y = model.generate(x)',
      '+# {compilesItself}',
      '+y = model.generate(',
      '+    x, cache_implementation="static")',
    ],
  },
  'reduce-overhead': {
    answers: (it, evidence) =>
      isBusyWith('kernels', it) && {
        sync: evidence && hasSyncs(evidence) ? { site: evidence.syncs.find(isInLibrary) } : undefined,
      },
    // Compiling for the first time shortens the kernels too.
    isUnbounded: ({ compiled }) => !compiled,
    tune: ['reduce-overhead'],
    sample: REPLAYED,
  },
  'compile-more': {
    answers: (it) => isBusyWith('fixed-cost', it),
    isUnbounded: () => true,
    sample: [
      '-fast = torch.compile(f)',
      '-y = fast(model(x))',
      '+fast = torch.compile(lambda x: f(model(x)))',
      '+y = fast(x)',
    ],
  },
  'loader-workers': {
    answers: (it) => isBusyWith('loader', it),
    workers: 8,
    sample: [LOADER, '-    data, batch_size)', '+    data, batch_size, num_workers=8)', '+# {shards}'],
  },
  'faster-loader': {
    answers: (it) => isBusyWith('loader-workers', it),
    workers: 2,
    sample: [LOADER, '-    data, batch_size, num_workers=n)', '+    data, batch_size, num_workers=2 * n)'],
  },
  'prepare-ahead': {
    answers: (it) => isBusyWith('own-code', it),
    workers: 4,
    sample: [
      '-loader = map(prepare, items)',
      '+loader = DataLoader(  # {cpuOnly}',
      '+    items, batch_size=None,',
      '+    collate_fn=prepare, num_workers=4)',
      ' for x in loader:',
      '     y = model(x.cuda())',
    ],
  },
  'batch-calls': {
    answers: on('too-short'),
    sample: ['-y = torch.stack([f(x) for x in batch])', '+y = torch.vmap(f)(batch)'],
  },
} satisfies Record<string, CureRecord>;
