// Tells a plain name, in any alphabet, from a label that may give something away, and masks such a label.
// For a name with no dot, the probe's private_text.py has the same rules.
import { pairs } from 'd3-array';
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

/** Such as "ip-10-20-3-4" or "node-17". */
const HOST =
  /\b(ip|ec2)[-_]\d+[-_]\d|(?<!\d)\d{1,3}(-\d{1,3}){3}(?!\d)|\b(node|host|server|srv|dgx|pod|vm)-?\d\d|localhost/i;
/** Such as "Bearer abc", or a licence key in four groups. */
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
/** These endings make the name of a file or a host even after a word of code, as in "model.bin". */
const DOUBTFUL_ENDING = /\.(local|cloud|cluster|dev|app|home|info|bin|log|db|dat|mat|py)(?![\p{L}\w])/iu;
const DOTTED_NAME = /(?<![\p{L}\p{M}\w*.-])[\p{L}\p{M}\w*-]+(\.[\p{L}\p{M}\w*-]+)+/gu;

/** Before a dot, these are signs of code: an index, a class name in camel case, "net", or a name like "слой1". */
const CODE_BEFORE_DOT = /^[\d*]+$|^[A-Z]\w*[a-z\d][A-Z]|^net$|\P{ASCII}\d+$/u;
/** After a dot, these are: an index, a name such as "q_proj" or "_run", or a name like "слой1". */
const CODE_AFTER_DOT = /^[\d*]|^[qkvoc]?_|\P{ASCII}\d+$/u;
const LAST_WORD = /([A-Z]?[a-z]+|[A-Z]+)[\d_*]*$/;
const FIRST_WORD = /^([A-Z]?[a-z]+|[A-Z]+)/;

function isCodeWord(word = ''): boolean {
  const lowerCase = word.toLowerCase();
  return CODE_WORDS.has(lowerCase) || CODE_WORDS.has(lowerCase.replace(/s$/, ''));
}

function isDotInCode([before, after]: [string, string]): boolean {
  return (
    CODE_BEFORE_DOT.test(before) ||
    CODE_AFTER_DOT.test(after) ||
    isCodeWord(LAST_WORD.exec(before)?.[1]) ||
    isCodeWord(FIRST_WORD.exec(after)?.[1])
  );
}

/** Nothing in its form tells "ivan.petrov" from "model.encoder", so each dot needs a sign of code beside it. */
function isCodePath(name: string): boolean {
  return !DOUBTFUL_ENDING.test(name) && pairs(name.split('.')).every(isDotInCode);
}

function maskDottedNames(text: string): string {
  return text.replace(DOTTED_NAME, (name) => (isCodePath(name) ? name : MASK));
}

/** Masks only the private parts of a kernel's symbol, because the rest tells what the kernel does. */
export function maskSymbol(symbol: string): string {
  return maskDottedNames(maskPrivateText(symbol));
}

/**
 * Whether a name has a long number in groups, as a phone's or a card's number is written. Sizes, as in
 * "mlp_1024_4096_1024", do not count: they are single digits or multiples of 8.
 */
function hasGroupedNumber(name: string): boolean {
  const numbers = (name.match(/\d+([ _,()-]+\d+)+/g) ?? []).map((number) => number.split(/\D+/));
  const isSize = (group: string) => group.length === 1 || Number(group) % 8 === 0;
  return numbers.some((groups) => groups.join('').length >= 9 && !groups.every(isSize));
}

/** Whether a name has a key in base64url, whose dashes and underscores break it into short, harmless runs. */
function hasBase64UrlKey(name: string): boolean {
  return (name.match(/[\w-]{16,}/g) ?? []).some((run) => {
    const caseChanges = (run.match(/[a-z\d][A-Z]/g) ?? []).length;
    return caseChanges >= 3 && isKey(run.replace(/[_-]/g, ''));
  });
}

/** Says what a name may give away, such as "a path". */
function findPrivatePart(name: string): string | undefined {
  if (/[/\\]/.test(name)) return 'a path';
  const privateText = findPrivateText(name);
  if (privateText) return privateText;
  if (HOST.test(name)) return 'the name of a host';
  if (CREDENTIAL.test(name) || hasBase64UrlKey(name)) return 'a key';
  if (hasGroupedNumber(name)) return 'a long number';
  return maskDottedNames(name) === name ? undefined : 'the name of a user, a host or a file';
}

/** Says why a name may not be shared, as in "it may hold a key". It returns undefined for a plain name. */
export function findReasonToHide(name: string): string | undefined {
  if (name.length > MAX_LENGTH) return 'it is too long for a name';
  const privatePart = findPrivatePart(name);
  if (privatePart) return `it may hold ${privatePart}`;
  if (!PLAIN_CHARACTERS.test(name)) return "it has signs other than _ . , & + - ' # * and brackets";
  const wordCount = name.split(/ +(?=[\p{L}\p{N}])/u).length;
  return wordCount > MAX_WORDS ? 'it is too long for a name' : undefined;
}
