// Masks the names of files, which often hold the name of a user or a host.
import { findReasonToHide } from './plain-names';
import { findPrivateText, MASK, maskPrivateText } from './private-text';

const SOURCE_ENDING = /\.(py[wx]?|ipynb)$/;
const RECORDING_ENDING = /(\.(pt\.trace|versus))?(\.(jsonl?|txt|log))?(\.gz)?$/;
/** Words joined by a dot, such as "ivan.petrov". */
const DOTTED_WORDS = /[\p{L}\w.-]*[\p{L}_]\.[\p{L}_]{2}[\p{L}\w.-]*/gu;
/** tensorboard_trace_handler names a trace after the host, the process and the time. */
const NAMED_AFTER_HOST = /_\d+\.\d+\.pt\.trace\.json/;

/** Masks the base name of a source file, and keeps its ending: "ivan.petrov.py" becomes "….py". */
export function maskFileName(name: string): string {
  const stem = name.replace(SOURCE_ENDING, '');
  return maskPrivateText(stem).replace(DOTTED_WORDS, MASK) + name.slice(stem.length);
}

/** Masks the base name of a measurement or a trace, for the page. A doubtful one becomes "unnamed.json". */
export function maskInputName(name: string): string {
  const stem = name.replace(RECORDING_ENDING, '');
  const isPrivate =
    NAMED_AFTER_HOST.test(name) || stem.split('.').some(findReasonToHide) || findPrivateText(stem);
  return isPrivate ? `unnamed${name.slice(stem.length)}` : name;
}
