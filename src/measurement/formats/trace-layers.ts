// Finds the layer of each launch: by the modules of a trace made with_stack, or else by the user's own labels.
import { sort } from 'd3-array';
import { endOf, type LayerPlace } from '../timeline';
import { isPyTorchLabel, PLAIN_LABEL, TOKEN } from './shareable-text';
import type { ApiCall, HostEvent, TraceEvents } from './trace-events';

/** The labels of PyTorch's wrappers, collectives and compiler, which are no parts of a model. */
const WRAPPERS = /^(\w*DataParallel\.|FSDP::|nccl:|gloo:|CUDAGraph|compile_fx|record_param_comms)/;
/** Deeper nesting is a recursion, and stays in the layer around it. */
const DEEPEST = 24;

const isLabel = (it: HostEvent) => !it.isOperator && !isPyTorchLabel(it.name) && !WRAPPERS.test(it.name);
const isBackwardNode = (it: HostEvent) => it.name.startsWith('autograd::engine::evaluate_function');
const sequenceOf = (it: HostEvent) => it.args['Sequence number'];
const isForwardOperator = (it: HostEvent) => sequenceOf(it) !== undefined && !it.args['Fwd thread id'];

/** Only a plain name is split at its dots. A path or a URL stays one part, so that it is hidden whole. */
const partsOf = (label: string) =>
  PLAIN_LABEL.test(label) ? label.split('.') : [label.replaceAll('.', '·')];
/** "block_3" becomes "block_*". A possible secret stays whole, since it is later recognised by its length. */
const folded = (part: string) => (TOKEN.test(part) ? part : part.replace(/(?<!\d)\d+(?=[ #\])]*$)/, '*'));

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
  function placeIn(outer: LayerPlace | undefined, part: string): LayerPlace {
    if (outer && outer.instances.length >= DEEPEST) return outer;
    // A module's number tells it from all others. A label is told apart by the labels around it too.
    const key = hasModules ? part : `${outer?.instances.at(-1)} ${part}`;
    const instance = instances.get(key) ?? instances.size;
    instances.set(key, instance);
    const name = hasModules ? part.replace(/_\d+$/, '') : folded(part) || '_';
    const layer = outer ? `${outer.layer}.${name}` : name;
    return { ...outer, layer, instances: [...(outer?.instances ?? []), instance] };
  }

  const forwardPlaces = new Map<string, LayerPlace | undefined>();
  function layerScope(name: string, { place: outer, backward }: Partial<Scope>): Partial<Scope> {
    // A recomputed layer is called without its parents, so it takes its place from the forward pass.
    const known = backward === 'node' ? forwardPlaces.get(name) : undefined;
    const place = known ?? partsOf(name).reduce<LayerPlace | undefined>(placeIn, outer);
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
    } else if (layers.has(event)) stack.push({ ...layerScope(event.name, outer), untilUs: endOf(event) });
    else if (isBackwardNode(event)) {
      const forward = sequences.get(sequenceOf(event)) ?? outer.place;
      const place = forward && { ...forward, isRecomputed: false };
      stack.push({ untilUs: endOf(event), place, backward: 'node' });
    } else sequences.set(sequenceOf(event), outer.place);
  }
  return places;
}
