// Masks the names that come from the user's model: labels, layers and kernels. A label or a layer that may give
// something away is replaced whole, by "unnamed_1", "unnamed_2" and so on, and the user is told why.
import { toPlainText } from '../../common/plain-text';
import { removePaths } from '../kernel-names';
import { normalizeSymbol } from '../windows-names';
import { findReasonToHide, isPyTorchLabel, maskSymbol } from './plain-names';
import { findPrivateText, maskPrivateText, PRIVATE_ENDINGS } from './private-text';

/** In a layer's path, dots separate the parts. This sign stands for a dot inside one part. */
export const LABEL_DOT = '·';

/** This label holds Inductor's hash of the compiled graph, which looks like a key and is none. */
const COMPILED_GRAPH = /^## Call CompiledFxGraph f[a-z2-7]{51} ##$/;
/** The long number that a compiler puts at the end of an operator's name. */
const TRAILING_COUNTER = /(?<=[a-z]_+)\d{9,}$/i;
/** The text from the first slash to the last, such as "//my.host.example/" in a URL. */
const BETWEEN_SLASHES = /[/\\].*[/\\]/s;
/** The text up to the last ending of a host or a file, such as "gpu7.acme.com" in "gpu7.acme.com.head". */
const UP_TO_PRIVATE_ENDING = new RegExp(String.raw`^.*\.(${PRIVATE_ENDINGS})(?=\.|$)`, 'is');

const MAX_WARNINGS = 5;
const MAX_QUOTED_LENGTH = 80;

/** A trace repeats a few names millions of times, so each is masked only once. */
function memoize(mask: (text: string) => string): (text: string) => string {
  const results = new Map<string, string>();
  return (text) => {
    const masked = results.get(text) ?? mask(text);
    results.set(text, masked);
    return masked;
  };
}

/** Makes one part of a layer's path out of several, so that they are hidden together. */
const joinParts = (parts: string) => parts.replaceAll('.', LABEL_DOT);

/** One masker serves all the files of a video or a page, so that a hidden name has the same number in each. */
export class NameMasker {
  private readonly hiddenNames = new Map<string, { replacement: string; reason: string }>();

  private hide(name: string, reason: string): string {
    const hidden = this.hiddenNames.get(name) ?? {
      replacement: `unnamed_${this.hiddenNames.size + 1}`,
      reason,
    };
    this.hiddenNames.set(name, hidden);
    return hidden.replacement;
  }

  private readonly maskLayerPart = memoize((part) => {
    const label = part.replaceAll(LABEL_DOT, '.');
    const reason = findReasonToHide(label);
    return reason ? this.hide(label, reason) : part;
  });

  /** Masks the name of an operator, or a label that PyTorch or the user gave to record_function. */
  readonly maskLabel = memoize((label) => {
    if (COMPILED_GRAPH.test(label) || (isPyTorchLabel(label) && !findPrivateText(label))) return label;
    const masked = label.replace(TRAILING_COUNTER, maskPrivateText);
    const reason = findReasonToHide(masked);
    return reason ? this.hide(label, reason) : masked;
  });

  /** Masks each part of a path such as "layers.*.mlp". The empty path stands for the work outside any layer. */
  readonly maskLayerPath = memoize((path) => {
    if (path === '') return path;
    return path.replace(BETWEEN_SLASHES, joinParts).split('.').map(this.maskLayerPart).join('.');
  });

  /**
   * Masks a layer's path in a saved trace step. Older props files split every label at its dots, so the name of a
   * host or a file may be spread over several parts that each look plain.
   */
  readonly maskSavedLayerPath = memoize((path) =>
    this.maskLayerPath(path.replace(BETWEEN_SLASHES, joinParts).replace(UP_TO_PRIVATE_ENDING, joinParts)),
  );

  /** Masks the private parts of a kernel's symbol. A mangled symbol stays mangled unless it holds such a part. */
  readonly maskSymbol = memoize((written) => {
    const symbol = removePaths(written);
    const demangled = normalizeSymbol(symbol);
    const masked = maskSymbol(demangled);
    return masked === demangled ? maskSymbol(symbol) : masked;
  });

  /** Masks the paths, addresses, keys and long numbers in any other text. */
  readonly maskText = memoize((text) => maskPrivateText(removePaths(text)));

  /** The warnings quote the hidden names, so they are for the terminal only. */
  listWarnings(): string[] {
    const warnings = [...this.hiddenNames].slice(0, MAX_WARNINGS).map(([name, { replacement, reason }]) => {
      const quoted = toPlainText(name).slice(0, MAX_QUOTED_LENGTH);
      return `"${quoted}" is shared as ${replacement}, because ${reason}.`;
    });
    const otherCount = this.hiddenNames.size - warnings.length;
    return otherCount > 0 ? [...warnings, `Other names hidden for such reasons: ${otherCount}.`] : warnings;
  }
}
