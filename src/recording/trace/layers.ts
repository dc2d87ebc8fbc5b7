// Finds the layer of each launch: by the modules of a trace made with_stack, or else by the user's own labels.
import { group, sort } from 'd3-array';
import { getEndUs, type LayerPlace } from '../timeline';
import { LABEL_DOT } from '../sharing/name-masker';
import { isPyTorchLabel, findReasonToHide } from '../sharing/plain-names';
import type { ApiCall, HostEvent, TraceEvents } from './events';

/** The labels of PyTorch's wrappers, collectives and compiler, which are no parts of a model. */
const WRAPPERS = /^(\w*DataParallel\.|FSDP::|nccl:|gloo:|CUDAGraph|compile_fx|record_param_comms)/;
/** Deeper nesting is a recursion, and stays in the layer around it. */
const DEEPEST = 24;

const isLabel = (it: HostEvent) => !it.isOperator && !isPyTorchLabel(it.name) && !WRAPPERS.test(it.name);
const isBackwardNode = (it: HostEvent) => it.name.startsWith('autograd::engine::evaluate_function');
const getSequenceNumber = (it: HostEvent) => it.args['Sequence number'];
const isForwardOperator = (it: HostEvent) => getSequenceNumber(it) !== undefined && !it.args['Fwd thread id'];

/** "block_3" becomes "block_*". */
const foldNumber = (part: string) => part.replace(/(?<!\d)\d+(?=[ #\])]*$)/, '*');

/** A part of a label, and its name as a layer. */
type Part = [part: string, name: string];

/** Only a plain label is split at its dots. */
function splitLabel(label: string, isModule: boolean): Part[] {
  const fold = (part: string) => (isModule ? part.replace(/_\d+$/, '') : foldNumber(part) || '_');
  // A counter at the end is folded away, however long it is.
  if (!findReasonToHide(label.replace(/(?<=\p{L}[_ ])\d+$/u, '0')))
    return label.split('.').map((part) => [part, fold(part)]);
  // Any other label stays whole, so that it is hidden whole. Folding must not make it pass for plain.
  const name = findReasonToHide(fold(label)) ? fold(label) : label;
  return [[label, name.replaceAll('.', LABEL_DOT)]];
}

/** Splits each label. A number that is part of a word, as in "conv1", is folded only if the word has another. */
function splitLabels(labels: Set<string>, areModules: boolean): Map<string, Part[]> {
  const split = [...labels].map((label) => [label, splitLabel(label, areModules)] as const);
  const partsByName = group(
    split.flatMap(([, parts]) => parts),
    ([, name]) => name,
    ([part]) => part,
  );
  const unfold = ([part, name]: Part): Part =>
    /^[^.]*[\p{L}\p{M}]\d+$/u.test(part) && partsByName.get(name)?.size === 1 ? [part, part] : [part, name];
  return new Map(split.map(([label, parts]) => [label, parts.map(unfold)]));
}

interface Scope {
  untilUs: number;
  place?: LayerPlace;
  /** Whether it is a node of the backward pass, or a layer that such a node runs again. */
  backward?: 'node' | 'layer';
}

export function readLayers({ modules, hostEvents, apiCalls }: TraceEvents): Map<ApiCall, LayerPlace> {
  const hasModules = modules.length > 0;
  const layers = new Set(hasModules ? modules : hostEvents.filter(isLabel));
  const places = new Map<ApiCall, LayerPlace>();
  if (layers.size === 0) return places;

  const instances = new Map<string, number>();
  function placeIn(outer: LayerPlace | undefined, [part, name]: Part): LayerPlace {
    if (outer && outer.instances.length >= DEEPEST) return outer;
    // A module's number tells it from all others. A label is told apart by the labels around it too.
    const key = hasModules ? part : `${outer?.instances.at(-1)} ${part}`;
    const instance = instances.get(key) ?? instances.size;
    instances.set(key, instance);
    const layer = outer ? `${outer.layer}.${name}` : name;
    return { ...outer, layer, instances: [...(outer?.instances ?? []), instance] };
  }

  const partsByLabel = splitLabels(new Set([...layers].map(({ name }) => name)), hasModules);
  const forwardPlaces = new Map<string, LayerPlace | undefined>();
  function layerScope(name: string, { place: outer, backward }: Partial<Scope>): Partial<Scope> {
    // A recomputed layer is called without its parents, so it takes its place from the forward pass.
    const known = backward === 'node' ? forwardPlaces.get(name) : undefined;
    const parts = partsByLabel.get(name) ?? [];
    const place = known ?? parts.reduce<LayerPlace | undefined>(placeIn, outer);
    if (!backward) forwardPlaces.set(name, place);
    // A label may also be that of a hand-written backward function, so only a module proves checkpointing.
    const isRecomputed = hasModules && backward !== undefined;
    return { place: place && { ...place, isRecomputed }, backward: backward && 'layer' };
  }

  // A backward node finds its forward operator by sequence number. Those are per thread, and checkpointing
  // repeats the forward pass on the backward's thread, so the repeat needs a map of its own.
  const bySequence = { first: new Map<unknown, Scope['place']>(), again: new Map<unknown, Scope['place']>() };
  const stacks = new Map<unknown, Scope[]>();
  const operators = hostEvents.filter((it) => it.isOperator && (isBackwardNode(it) || isForwardOperator(it)));
  for (const event of sort([...layers, ...operators, ...apiCalls], (it) => it.startUs)) {
    const stack = stacks.get(event.thread) ?? [];
    stacks.set(event.thread, stack);
    while ((stack.at(-1)?.untilUs ?? Infinity) <= event.startUs) stack.pop();
    const outer: Partial<Scope> = stack.at(-1) ?? {};
    const sequences = outer.backward ? bySequence.again : bySequence.first;
    if (!('isOperator' in event)) {
      if (outer.place) places.set(event, outer.place);
    } else if (layers.has(event)) stack.push({ ...layerScope(event.name, outer), untilUs: getEndUs(event) });
    else if (isBackwardNode(event)) {
      const forward = sequences.get(getSequenceNumber(event)) ?? outer.place;
      const place = forward && { ...forward, isRecomputed: false };
      stack.push({ untilUs: getEndUs(event), place, backward: 'node' });
    } else sequences.set(getSequenceNumber(event), outer.place);
  }
  return places;
}
