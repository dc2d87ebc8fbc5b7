// The rule for each kind of string that a schema can declare, and the walk that applies the rules to a value.
import { isJsonObject, isList } from '../../common/json-values';
import { nameKernel, removePaths } from '../kernel-names';
import type { StringKind } from '../schema/values';
import { maskCodeLine } from './code-lines';
import type { StringKinds } from './declared-fields';
import { maskFileName } from './file-names';
import type { NameMasker } from './name-masker';
import { maskOperatorSetting, maskPrivateText } from './private-text';

/** For each kind, a function that returns what may be shared of a string, or undefined if nothing may. */
export type MaskingRules = Record<StringKind, (text: string) => string | undefined>;

// Python's compile() takes any text as the name of a file or a function, so a name must look like one.
const FILE_NAME = /^(<[\w-]+>|[^<>?:@]+)$/;
const PYTHON_NAME = /^[\p{L}\p{M}\p{N}_.<>…]+$/u;
const GENERATED_NAME = '<generated>';

function maskSourcePath(path: string): string {
  const baseName = path.split(/[/\\]/).at(-1) ?? '';
  return FILE_NAME.test(baseName) ? maskFileName(baseName) : GENERATED_NAME;
}

/** A kernel's short name is made of its symbol's words. Where those are masked, this gives the name to use. */
function renameMaskedKernels(totals: unknown, masker: NameMasker): Map<string, string> {
  const newNames = new Map<string, string>();
  for (const { kind, name, symbol } of isList(totals) ? totals.filter(isJsonObject) : []) {
    if (kind !== 'kernel' || typeof name !== 'string' || typeof symbol !== 'string') continue;
    const maskedSymbol = masker.maskSymbol(symbol);
    if (maskedSymbol !== removePaths(symbol)) newNames.set(name, nameKernel(maskedSymbol));
  }
  return newNames;
}

/** The rules for one recording. `timeline` is its timeline, which need not be valid. */
export function createMaskingRules(masker: NameMasker, timeline?: unknown): MaskingRules {
  const newKernelNames = renameMaskedKernels(isJsonObject(timeline) && timeline.totals, masker);
  return {
    public: (text) => text,
    private: () => undefined,
    keyword: masker.maskText,
    // The general rule would take a version for an IP address, and a hash for a key.
    version: (text) => (/^[\d.]{1,16}$/.test(text) ? text : masker.maskText(text)),
    hash: (text) => (/^[\da-f]+$/.test(text) ? text : masker.maskText(text)),
    'device name': masker.maskSymbol,
    // A name that the user chose is meant to be shown. The default name starts with that of a source file.
    'workload name': (name) => name.replace(/^[^:]+\.py(?=:)/, maskFileName),
    'file name': maskSourcePath,
    'python name': (name) => (PYTHON_NAME.test(name) ? maskPrivateText(name) : GENERATED_NAME),
    'code line': maskCodeLine,
    label: masker.maskLabel,
    'layer path': masker.maskLayerPath,
    symbol: masker.maskSymbol,
    'kernel name': (name) => newKernelNames.get(name) ?? masker.maskSymbol(name),
    'operator setting': maskOperatorSetting,
  };
}

/** Masks each string in `value` by the rule for its kind. Parts that do not change are not copied. */
export function maskStrings(value: unknown, kinds: StringKinds | undefined, rules: MaskingRules): unknown {
  // A string with no kind is the value of an enum, or it stands where a number belongs and will be refused.
  if (typeof value === 'string') return rules[typeof kinds === 'string' ? kinds : 'keyword'](value);
  if (isList(value) && typeof value[0] !== 'number') {
    const items = value.map((item) => maskStrings(item, kinds, rules));
    return items.every((item, index) => item === value[index]) ? value : items;
  }
  if (!isJsonObject(value)) return value;
  let masked = value;
  for (const [key, field] of Object.entries(value)) {
    const maskedField = maskStrings(field, typeof kinds === 'object' ? kinds[key] : undefined, rules);
    if (maskedField !== field) masked = { ...masked, [key]: maskedField };
  }
  return masked;
}
