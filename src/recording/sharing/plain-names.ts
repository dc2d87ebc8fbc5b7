// Tells a plain name, in any alphabet, from a label that may give something away. For a name with no dot, the
// probe's private_text.py has the same rules.
import { findPrivateText, isKey, MASK, maskPrivateText } from './private-text';

/** The operators and annotations that PyTorch names itself. */
const PYTORCH_LABELS = [
  /^(autograd::engine::evaluate_function: |\w+::)[\w:<>]+$/,
  /^(triton_|nccl:|gloo:)\w+$|^\w+Backward\d*$/,
  /^(Optimizer\.\w+|enumerate\(DataLoader\))#\w+\.\w+$/,
  /^[\w.]+ \(dynamo_timed\)$|^Torch-Compiled Region[: \d/]*$|^## Call CompiledFxGraph \w+ ##$/,
  /^(TorchDynamo Cache Lookup|AOTDispatcher Runtime Wrapper Prologue|Pregraph bytecode)$/,
];
export const isPyTorchLabel = (text: string): boolean => PYTORCH_LABELS.some((label) => label.test(text));

const MAX_LENGTH = 80;
const MAX_WORDS = 6;
const PLAIN_CHARACTERS = /^[\p{L}\p{M}\p{N}_ .&+,'()[\]#*…-]+$/u;

const HOST =
  /\b(ip|ec2)[-_]\d+[-_]\d|(?<!\d)\d{1,3}(-\d{1,3}){3}(?!\d)|\b(node|host|server|srv|dgx|pod|vm)-?\d\d|localhost/i;
const CREDENTIAL = /(bearer|passw(or)?d|secret|api[ _-]?key)[ _-]+\w|([A-Z\d]{4,5}-){3}[A-Z\d]{4}/i;

/** Words of which module paths and qualified functions are made. None of them is a common given name. */
const CODE_WORDS = new Set(
  (
    'act activation adapter attention attn autograd backbone backward batch bias block bn bwd cache call cell classifier ' +
    'clip cls compute conv core criterion cross cuda data dataloader dataset decode decoder dense detector diffusion ' +
    'discriminator down downsample drop dropout emb embed embedding encode encoder engine epoch eval expert fc ' +
    'feature ff ffn fit forward fpn functional fwd gate gelu generate generator grad gru head image infer inference init ' +
    'input kd kernel layer linear llm lm ln load loader loop lora loss lr lstm matmul metric mid mixer mlp model ' +
    'module moe neck network nn norm op optim optimizer output patch pipeline policy pool pooler postprocess predict prediction ' +
    'prefill preprocess proj projection qkv relu resnet rnn roi rope router rpn sample sampler scaler scheduler ' +
    'self softmax stage stem step student teacher text token tokenizer torch train trainer training transform transformer ' +
    'unet up update upsample vae val validation vision vit'
  ).split(' '),
);
/** After a word of code, as in "model.bin", these still make a file or a host. */
const DOUBTFUL_ENDING = /\.(local|cloud|cluster|dev|app|home|info|bin|log|db|dat|mat|py)(?![\p{L}\w])/iu;
const DOTTED_NAME = /(?<![\p{L}\p{M}\w*.-])[\p{L}\p{M}\w*-]+(\.[\p{L}\p{M}\w*-]+)+/gu;

const isCodeWord = (word = '') =>
  CODE_WORDS.has(word.toLowerCase()) || CODE_WORDS.has(word.toLowerCase().replace(/s$/, ''));

/** Nothing in its spelling tells "ivan.petrov" from "model.encoder", so each dot needs a sign of code beside it. */
function isCodePath(name: string): boolean {
  const parts = name.split('.');
  const isCodeDot = (before: string, after: string) =>
    /^[\d*]+$|^[A-Z]\w*[a-z\d][A-Z]|^net$|\P{ASCII}\d+$/u.test(before) ||
    /^[\d*]|^[qkvoc]?_|\P{ASCII}\d+$/u.test(after) ||
    isCodeWord(/([A-Z]?[a-z]+|[A-Z]+)[\d_*]*$/.exec(before)?.[1]) ||
    isCodeWord(/^([A-Z]?[a-z]+|[A-Z]+)/.exec(after)?.[1]);
  return (
    !DOUBTFUL_ENDING.test(name) && parts.slice(1).every((after, at) => isCodeDot(parts[at] ?? '', after))
  );
}

const maskDottedNames = (text: string) =>
  text.replace(DOTTED_NAME, (name) => (isCodePath(name) ? name : MASK));

/** A kernel's symbol with only its private parts masked, since the rest tells what it does. */
export const maskSymbol = (symbol: string): string => maskDottedNames(maskPrivateText(symbol));

/** Such as a phone's or a card's number. Sizes, as in "mlp_1024_4096_1024", are small or multiples of 8. */
function hasGroupedNumber(name: string): boolean {
  const numbers = (name.match(/\d+([ _,()-]+\d+)+/g) ?? []).map((number) => number.split(/\D+/));
  const isSize = (group: string) => group.length === 1 || Number(group) % 8 === 0;
  return numbers.some((groups) => groups.join('').length >= 9 && !groups.every(isSize));
}

/** A key in base64url is broken up by dashes and underscores. */
const hasBrokenKey = (name: string) =>
  (name.match(/[\w-]{16,}/g) ?? []).some(
    (run) => (run.match(/[a-z\d][A-Z]/g) ?? []).length >= 3 && isKey(run.replace(/[_-]/g, '')),
  );

/** Why a name may not be shared, as in "it may hold a key". It is undefined for a plain name. */
export function findReasonToHide(name: string): string | undefined {
  if (name.length > MAX_LENGTH) return 'it is too long for a name';
  const found =
    (/[/\\]/.test(name) ? 'a path' : findPrivateText(name)) ??
    (HOST.test(name) ? 'the name of a host' : undefined) ??
    (CREDENTIAL.test(name) || hasBrokenKey(name) ? 'a key' : undefined) ??
    (hasGroupedNumber(name) ? 'a long number' : undefined) ??
    (maskDottedNames(name) === name ? undefined : 'the name of a user, a host or a file');
  if (found) return `it may hold ${found}`;
  if (!PLAIN_CHARACTERS.test(name)) return "it has signs other than _ . , & + - ' # * and brackets";
  return name.split(/ +(?=[\p{L}\p{N}])/u).length > MAX_WORDS ? 'it is too long for a name' : undefined;
}
