// Turns the labels or modules of a trace into the parts of layer paths. Repeated blocks get one name, so
// "layers.3.mlp" becomes the parts "layers", "*" and "mlp".
import { group } from 'd3-array';
import { LABEL_DOT } from '../sharing/name-masker';
import { findReasonToHide } from '../sharing/plain-names';

export interface LayerPart {
  /** The part as it stands in the label, such as "block_3". */
  written: string;
  /** Its name in a layer's path, such as "block_*". */
  name: string;
}

/** The number at the end of a label, as in "block_3" or "## layer 3 ##". */
const LAST_NUMBER = /(?<!\d)\d+(?=[ #\])]*$)/;
/** A counter after a word, as in "request_1699999999123". */
const COUNTER = /(?<=\p{L}[_ ])\d+$/u;
/** A word with a number joined to it, such as "conv1". */
const NUMBERED_WORD = /^[^.]*[\p{L}\p{M}]\d+$/u;

/** The module "Linear_3" becomes "Linear", and the label "block_3" becomes "block_*". */
function removeNumber(part: string, isModule: boolean): string {
  return isModule ? part.replace(/_\d+$/, '') : part.replace(LAST_NUMBER, '*') || '_';
}

function splitLabel(label: string, isModule: boolean): LayerPart[] {
  // A counter never reaches the layer's name, so a long one does not make the label private.
  const isPlain = !findReasonToHide(label.replace(COUNTER, '0'));
  if (isPlain) return label.split('.').map((written) => ({ written, name: removeNumber(written, isModule) }));
  // A private label stays in one part, so that it is hidden whole. It keeps its number if it would otherwise
  // pass for a plain label.
  const withoutNumber = removeNumber(label, isModule);
  const name = findReasonToHide(withoutNumber) ? withoutNumber : label;
  return [{ written: label, name: name.replaceAll('.', LABEL_DOT) }];
}

/** Splits each label into its parts. "conv1" keeps its number unless the trace also has another, such as "conv2". */
export function splitLabels(labels: Set<string>, areModules: boolean): Map<string, LayerPart[]> {
  const splits = [...labels].map((label) => ({ label, parts: splitLabel(label, areModules) }));
  const spellingsByName = group(
    splits.flatMap(({ parts }) => parts),
    (part) => part.name,
    (part) => part.written,
  );
  function restoreLoneNumber(part: LayerPart): LayerPart {
    const isAlone = NUMBERED_WORD.test(part.written) && spellingsByName.get(part.name)?.size === 1;
    return isAlone ? { ...part, name: part.written } : part;
  }
  return new Map(splits.map(({ label, parts }) => [label, parts.map(restoreLoneNumber)]));
}
