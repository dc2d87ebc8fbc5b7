// Finds the layer of the model in which each launch was made. The layers are the modules of a trace that was made
// with with_stack=True, or else the user's own record_function labels.
import { sort } from 'd3-array';
import { isPyTorchLabel } from '../sharing/plain-names';
import { getEndUs, type LayerPlace } from '../timeline';
import type { ApiCall, HostEvent, TraceEvents } from './events';
import { type LayerPart, splitLabels } from './layer-names';

/** The labels of PyTorch's wrappers, collectives and compiler, which are no parts of a model. */
const WRAPPER_LABEL = /^(\w*DataParallel\.|FSDP::|nccl:|gloo:|CUDAGraph|compile_fx|record_param_comms)/;
/** Deeper nesting is a recursion, whose work stays in the layer around it. */
const MAX_DEPTH = 24;

const isUserLabel = ({ isOperator, name }: HostEvent) =>
  !isOperator && !isPyTorchLabel(name) && !WRAPPER_LABEL.test(name);
const isBackwardNode = (event: HostEvent) => event.name.startsWith('autograd::engine::evaluate_function');
/** A forward operator and its node in the backward pass have the same sequence number. */
const getSequenceNumber = (event: HostEvent) => event.args['Sequence number'];
const isForwardOperator = (event: HostEvent) =>
  getSequenceNumber(event) !== undefined && !event.args['Fwd thread id'];

/** Where in the model a thread is. */
interface Scope {
  place?: LayerPlace;
  /** In the backward pass: whether the thread is directly in a node, or in a layer that a node runs again. */
  backward?: 'node' | 'layer';
}

/** Returns the function that gives the scope inside a layer, from the layer's label and the scope around it. */
function createLayerEntry(labels: Set<string>, areModules: boolean): (label: string, outer: Scope) => Scope {
  const partsByLabel = splitLabels(labels, areModules);
  const instanceNumbers = new Map<string, number>();
  const forwardPlaces = new Map<string, LayerPlace | undefined>();

  function appendPart(outer: LayerPlace | undefined, { written, name }: LayerPart): LayerPlace {
    if (outer && outer.instances.length >= MAX_DEPTH) return outer;
    // A module's number tells it from all others. A label is told apart by the labels around it too.
    const key = areModules ? written : `${outer?.instances.at(-1)} ${written}`;
    const instance = instanceNumbers.get(key) ?? instanceNumbers.size;
    instanceNumbers.set(key, instance);
    const layer = outer ? `${outer.layer}.${name}` : name;
    return { ...outer, layer, instances: [...(outer?.instances ?? []), instance] };
  }

  return (label, outer) => {
    // Checkpointing calls a layer again without its parents, so the layer takes its place from the forward pass.
    const forwardPlace = outer.backward === 'node' ? forwardPlaces.get(label) : undefined;
    const parts = partsByLabel.get(label) ?? [];
    const place = forwardPlace ?? parts.reduce<LayerPlace | undefined>(appendPart, outer.place);
    if (!outer.backward) forwardPlaces.set(label, place);
    // A label may also stand in a hand-written backward function, so only a module proves checkpointing.
    const isRecomputed = areModules && outer.backward !== undefined;
    return { place: place && { ...place, isRecomputed }, backward: outer.backward && 'layer' };
  };
}

/** The place of each API call that was made inside a layer, or inside the backward pass of one. */
export function readLayers({ modules, hostEvents, apiCalls }: TraceEvents): Map<ApiCall, LayerPlace> {
  const hasModules = modules.length > 0;
  const layerEvents = new Set(hasModules ? modules : hostEvents.filter(isUserLabel));
  const placeByCall = new Map<ApiCall, LayerPlace>();
  if (layerEvents.size === 0) return placeByCall;
  const enterLayer = createLayerEntry(new Set([...layerEvents].map((event) => event.name)), hasModules);

  // Sequence numbers count per thread. Checkpointing repeats the forward pass on the thread of the backward pass,
  // so the repeat's numbers need a map of their own.
  const forwardPlaces = new Map<unknown, LayerPlace | undefined>();
  const recomputedPlaces = new Map<unknown, LayerPlace | undefined>();
  const stackByThread = new Map<string | undefined, (Scope & { endUs: number })[]>();
  const autogradEvents = hostEvents.filter(
    (event) => event.isOperator && (isBackwardNode(event) || isForwardOperator(event)),
  );
  for (const event of sort([...layerEvents, ...autogradEvents, ...apiCalls], (it) => it.startUs)) {
    const stack = stackByThread.get(event.thread) ?? [];
    stackByThread.set(event.thread, stack);
    while ((stack.at(-1)?.endUs ?? Infinity) <= event.startUs) stack.pop();
    const outer: Scope = stack.at(-1) ?? {};
    const placeBySequence = outer.backward ? recomputedPlaces : forwardPlaces;
    const isApiCall = !('isOperator' in event);
    if (isApiCall) {
      if (outer.place) placeByCall.set(event, outer.place);
    } else if (layerEvents.has(event)) {
      stack.push({ ...enterLayer(event.name, outer), endUs: getEndUs(event) });
    } else if (isBackwardNode(event)) {
      const forwardPlace = placeBySequence.get(getSequenceNumber(event)) ?? outer.place;
      const place = forwardPlace && { ...forwardPlace, isRecomputed: false };
      stack.push({ place, backward: 'node', endUs: getEndUs(event) });
    } else {
      placeBySequence.set(getSequenceNumber(event), outer.place);
    }
  }
  return placeByCall;
}
