import { type JsonObject, isJsonObject, isList } from '../file/json-values';
import { NameMasker } from './name-masker';
import { nameKernel, removePaths } from '../kernel-names';
import { maskCodeLine } from './code-lines';
import { findReasonToHide } from './plain-names';
import { findPrivateText, MASK, maskPrivateText } from './private-text';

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

/** An operator's setting, such as "[2, 2]" or "True". Any other text, a long whole number or an address is dropped. */
export const maskOperatorSetting = (written: unknown): string =>
  typeof written === 'string' &&
  /^(True|False|[\d[\],.e -]){0,80}$/.test(written) &&
  !/(?<![\d.])\d{9}|\.\d+\./.test(written)
    ? written
    : '';

// As in the probe: compile() takes any text as the name of a file or a function.
const FILE_NAME = /^(<[\w-]+>|[^<>?:@]+)$/;
const FUNCTION_NAME = /^[\p{L}\p{M}\p{N}_.<>…]+$/u;
const named = (name: string, form: RegExp) => (form.test(name) ? name : '<generated>');

function failureOf(text: string): string {
  if (OWN_FAILURES.some((it) => it.test(text))) return text;
  return `it raised ${/^_?[A-Z]\w*(?=:)/.exec(text)?.[0] ?? 'an error'}`;
}

/** Only one caller keeps its text: the nearest that reads differently, which the film shows. */
function withOneCaller(line: JsonObject): JsonObject {
  if (!isList(line.callers)) return line;
  const shown = line.callers.find((it) => isJsonObject(it) && it.text && it.text !== line.text);
  const callers = line.callers.map((it) =>
    isJsonObject(it) && it !== shown ? { ...it, text: undefined } : it,
  );
  return { ...line, callers };
}

/** tensorboard_trace_handler names a trace after its host, its process and the time. */
const NAMED_BY_HANDLER = /_\d+\.\d+\.pt\.trace\.json/;

/** The name of a source file keeps its ending. Dotted words before that may be a user or a host. */
export function maskFileName(name: string): string {
  const stem = name.replace(/\.(py[wx]?|ipynb)$/, '');
  const dottedWords = /[\p{L}\w.-]*[\p{L}_]\.[\p{L}_]{2}[\p{L}\w.-]*/gu;
  return maskPrivateText(stem).replace(dottedWords, MASK) + name.slice(stem.length);
}

/** The base name of a measurement or a trace, as a page shows it. */
export function maskInputName(name: string): string {
  const stem = name.replace(/(\.(pt\.trace|versus))?(\.(jsonl?|txt|log))?(\.gz)?$/, '');
  const isPrivate =
    NAMED_BY_HANDLER.test(name) || stem.split('.').some(findReasonToHide) || findPrivateText(stem);
  return isPrivate ? `unnamed${name.slice(stem.length)}` : name;
}

const VERSION_FIELDS = ['cuda', 'cudnn', 'torch', 'driver'];
const HASH_FIELDS = ['recordingId', 'id', 'fingerprint', 'inputFingerprint', 'sha256', 'output_sha256'];

/**
 * Reduces each text in `data` to what may be shared, by the name of its field. A raw document and the runs read
 * from it use the same names, so `data` may be either. Parts that do not change are not copied.
 */
export function maskStrings<Data>(data: Data, hidden = new NameMasker()): Data {
  const isSavedStep = isJsonObject(data) && 'traceStep' in data;
  const kernelNames = new Map<string, string>();

  /** A kernel's plain name is made of its symbol's words, so it is made again where those were masked. */
  function renameKernels(totals: unknown[]): void {
    for (const { kind, name, symbol } of totals.filter(isJsonObject)) {
      if (kind !== 'kernel' || typeof name !== 'string' || typeof symbol !== 'string') continue;
      const masked = hidden.shareSymbol(symbol);
      if (masked !== removePaths(symbol)) kernelNames.set(name, nameKernel(masked));
    }
  }

  function shareName(text: string, ownerKey: string, owner: JsonObject): string {
    if (ownerKey === 'layers') return hidden.shareLayer(text, isSavedStep);
    // In a saved timeline, `name` is the operator's. Once read, it is the kernel's.
    if (ownerKey === 'hostWork' || 'total' in owner) return hidden.shareLabel(text);
    // The user names the work, or else it is called after its file and function.
    if (ownerKey === 'workload') return text.replace(/^[^:]+\.py(?=:)/, maskFileName);
    if (ownerKey === 'trials') return text;
    return kernelNames.get(text) ?? hidden.shareSymbol(text);
  }

  function textOf(text: string, key: string, ownerKey: string, owner: JsonObject): string | undefined {
    if (key === 'name') return shareName(text, ownerKey, owner);
    if (key === 'symbol') return hidden.shareSymbol(text);
    if (key === 'text') return maskCodeLine(text);
    if (key === 'args') return maskOperatorSetting(text);
    if (key === 'layer') return hidden.shareLayer(text, isSavedStep);
    if (key === 'failed') return maskPrivateText(failureOf(text));
    if (key === 'file') return maskFileName(named(text.split(/[/\\]/).at(-1) ?? '', FILE_NAME));
    if (key === 'operator' || (key === 'inside' && ownerKey === 'cpuCosts')) return hidden.shareLabel(text);
    if (['function', 'inside', 'call'].includes(key)) return maskPrivateText(named(text, FUNCTION_NAME));
    if (key === 'lines' || key === 'measuredAt') return text;
    // A version can look like an address, and a hash like a key.
    const isVersion = VERSION_FIELDS.includes(key) && /^[\d.]{1,16}$/.test(text);
    const isHash = HASH_FIELDS.includes(key) && /^[\da-f]+$/.test(text);
    return isVersion || isHash ? text : hidden.shareText(text);
  }

  function visit(value: unknown, key: string, ownerKey: string, owner: JsonObject): unknown {
    if (typeof value === 'string') return textOf(value, key, ownerKey, owner);
    if (isList(value) && typeof value[0] !== 'number') {
      const items = value.map((item) => visit(item, key, ownerKey, owner));
      return items.every((item, at) => item === value[at]) ? value : items;
    }
    if (!isJsonObject(value)) return value;
    if (isList(value.totals)) renameKernels(value.totals);
    let fields = value;
    for (const [name, was] of Object.entries(value)) {
      const now = visit(was, name, key, value);
      if (now !== was) fields = { ...fields, [name]: now };
    }
    return withOneCaller(fields);
  }

  return visit(data, '', '', {}) as Data;
}
