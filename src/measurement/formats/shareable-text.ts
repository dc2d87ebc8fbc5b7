import { withoutPaths } from './kernel-names';
import { type Fields, isFields, isList } from './fields';
import { maskedCode } from './masked-code';

/** The probe's own reasons for a failed trial. Any other text is that of an error in the user's code. */
const OWN_FAILURES = [
  /^it raised \w+$/,
  /^it could not start$/,
  /^it changes the type or the shape of the result$/,
  /^each call would overwrite the result of the last$/,
  /^the GPU ran out of memory$/,
  /^its process crashed with status -?\d+$/,
  /^it took longer than [\d.e+]+ s; raise --trial-time to let it finish$/,
  /^it left out the CPU's own work, which new input would need$/,
];

/** The operators and annotations that PyTorch names itself. */
const PYTORCH_LABELS = [
  /^(autograd::engine::evaluate_function: |\w+::)[\w:<>]+$/,
  /^(triton_|nccl:|gloo:)\w+$|^\w+Backward\d*$/,
  /^(Optimizer\.\w+|enumerate\(DataLoader\))#[\w.]+$/,
  /^[\w.]+ \(dynamo_timed\)$|^Torch-Compiled Region[: \d/]*$|^## Call CompiledFxGraph \w+ ##$/,
  /^(TorchDynamo Cache Lookup|AOTDispatcher Runtime Wrapper Prologue|Pregraph bytecode)$/,
];
export const isPyTorchLabel = (text: string): boolean => PYTORCH_LABELS.some((it) => it.test(text));

/** An unbroken run of 32 letters and digits is likelier a token than a name. */
export const TOKEN = /[a-z\d]{32}/i;
/** A name such as layers.0.attention. */
export const PLAIN_LABEL = new RegExp(`^(?!.*${TOKEN.source})[\\w.]{1,80}$`, 'i');

/** A part of a layer's path may also stand for many, as "block_*" and "*(Conv2d)" do. */
const LAYER_NAME = /^(?=.{1,80}$)[\w*]+(\(\w+\))?$/;
/** A part may also be up to four plain words, with no digits or mixed case, such as "## data loading ##". */
const WORD = String.raw`(\p{Lu}?\p{Ll}{1,16}\*?|\p{Lu}{1,8}|\*)`;
const LAYER_WORDS = new RegExp(`^(#{1,4} )?${WORD}([ _-]${WORD}){0,3}( #{1,4})?$`, 'u');
const isPlainLayer = (part: string) => (LAYER_NAME.test(part) && !TOKEN.test(part)) || LAYER_WORDS.test(part);

/** An operator's setting, such as "[2, 2]" or "True". Any other text is dropped. */
export const settingOf = (written: unknown): string =>
  typeof written === 'string' && /^(True|False|[\d[\],.e -]){0,80}$/.test(written) ? written : '';

// As in the probe: compile() takes any text as the name of a file or a function.
const FILE_NAME = /^(<[\w-]+>|[^<>?:@]+)$/;
const FUNCTION_NAME = /^[\p{L}\p{M}\p{N}_.<>]+$/u;
const named = (name: string, form: RegExp) => (form.test(name) ? name : '<generated>');

function failureOf(text: string): string {
  if (OWN_FAILURES.some((it) => it.test(text))) return text;
  return `it raised ${/^_?[A-Z]\w*(?=:)/.exec(text)?.[0] ?? 'an error'}`;
}

/** Only one caller keeps its text: the nearest that reads differently, which the film shows. */
function withOneCaller(line: Fields): Fields {
  if (!isList(line.callers)) return line;
  const shown = line.callers.find((it) => isFields(it) && it.text && it.text !== line.text);
  const callers = line.callers.map((it) => (isFields(it) && it !== shown ? { ...it, text: undefined } : it));
  return { ...line, callers };
}

/**
 * Reduces each text in `data` to what may be shared, by the name of its field. A raw document and the runs read
 * from it use the same names, so `data` may be either. Parts that do not change are not copied.
 */
export function withShareableText<Data>(data: Data): Data {
  const labels = new Map<string, string>();

  /** Labels that cannot be shown get numbers, so that they stay apart. */
  function labelOf(text: string): string {
    const isShown = () => PLAIN_LABEL.test(text) || isPyTorchLabel(text);
    const label = labels.get(text) ?? (isShown() ? text : `unnamed_${labels.size + 1}`);
    labels.set(text, label);
    return label;
  }

  const layers = new Map([['', '']]);
  function layerOf(path: string): string {
    // A dot between two slashes is in a host or a folder. Slashes around it get the words beside it hidden too.
    const parts = () => path.replace(/[/\\].*[/\\]/s, (it) => it.replaceAll('.', '/./')).split('.');
    const shown = (part: string) => (isPlainLayer(part) ? part : labelOf(part));
    const layer = layers.get(path) ?? parts().map(shown).join('.');
    layers.set(path, layer);
    return layer;
  }

  function textOf(text: string, key: string, ownerKey: string, owner: Fields): string | undefined {
    if (key === 'text') return maskedCode(text);
    if (key === 'args') return settingOf(text);
    if (key === 'layer' || (key === 'name' && ownerKey === 'layers')) return layerOf(text);
    if (key === 'failed') return failureOf(text);
    if (key === 'file') return named(text.split(/[/\\]/).at(-1) ?? '', FILE_NAME);
    if (key === 'operator' || (key === 'inside' && ownerKey === 'cpuCosts')) return labelOf(text);
    if (key === 'function' || key === 'inside' || key === 'call') return named(text, FUNCTION_NAME);
    // In a saved timeline, `name` is the operator's. Once read, it is the kernel's.
    if (key === 'name' && (ownerKey === 'hostWork' || 'total' in owner)) return labelOf(text);
    const isOwnName = key === 'name' && ['workload', 'device', 'trials'].includes(ownerKey);
    return isOwnName || key === 'lines' || key === 'measuredAt' ? text : withoutPaths(text);
  }

  function visit(value: unknown, key: string, ownerKey: string, owner: Fields): unknown {
    if (typeof value === 'string') return textOf(value, key, ownerKey, owner);
    if (isList(value) && typeof value[0] !== 'number') {
      const items = value.map((item) => visit(item, key, ownerKey, owner));
      return items.every((item, at) => item === value[at]) ? value : items;
    }
    if (!isFields(value)) return value;
    let fields = value;
    for (const [name, was] of Object.entries(value)) {
      const now = visit(was, name, key, value);
      if (now !== was) fields = { ...fields, [name]: now };
    }
    return withOneCaller(fields);
  }

  return visit(data, '', '', {}) as Data;
}
