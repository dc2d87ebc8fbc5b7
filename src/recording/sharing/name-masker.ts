import { toPlainText } from '../../common/plain-text';
import { removePaths } from '../kernel-names';
import { isPyTorchLabel, maskSymbol, findReasonToHide } from './plain-names';
import { findPrivateText, maskPrivateText, PRIVATE_ENDINGS } from './private-text';

/** Stands for a dot inside one label, in a layer's path whose dots separate the labels. */
export const LABEL_DOT = '·';

/** The hash is Inductor's own, of the compiled graph. */
const COMPILED_GRAPH = /^## Call CompiledFxGraph f[a-z2-7]{51} ##$/;
/** Older props files hold a label's dots as they were, so a host or a file is spread over several parts. */
const SPREAD_NAME = new RegExp(String.raw`^.*\.(${PRIVATE_ENDINGS})(?=\.|$)`, 'is');
const MAX_WARNINGS = 5;
const MAX_QUOTED_LENGTH = 80;

/** A trace repeats a few names millions of times. */
function memoize(share: (text: string) => string): (text: string) => string {
  const known = new Map<string, string>();
  return (text) => {
    const shared = known.get(text) ?? share(text);
    known.set(text, shared);
    return shared;
  };
}

/** Gives what may be shared of each name, and remembers what it hid, so that the user can be told. */
export class NameMasker {
  private readonly hidden = new Map<string, { shown: string; reason: string }>();
  private readonly layers = new Map<string, string>();

  /** Hidden names get numbers, so that they stay apart. */
  private hide(name: string, reason: string): string {
    const entry = this.hidden.get(name) ?? { shown: `unnamed_${this.hidden.size + 1}`, reason };
    this.hidden.set(name, entry);
    return entry.shown;
  }

  private readonly sharePart = memoize((part) => {
    const label = part.replaceAll(LABEL_DOT, '.');
    const reason = findReasonToHide(label);
    return reason ? this.hide(label, reason) : part;
  });

  /** An operator, or an annotation of PyTorch's or of the user's. */
  readonly shareLabel = memoize((label) => {
    if (COMPILED_GRAPH.test(label) || (isPyTorchLabel(label) && !findPrivateText(label))) return label;
    // Compilers end an operator's name with a number.
    const masked = label.replace(/(?<=[a-z]_+)\d{9,}$/i, maskPrivateText);
    const reason = findReasonToHide(masked);
    return reason ? this.hide(label, reason) : masked;
  });

  /** A path such as "layers.*.mlp". One from a trace may hold any label. */
  shareLayer(path: string, isFromTrace: boolean): string {
    if (path === '') return path;
    const known = this.layers.get(path);
    if (known !== undefined) return known;
    const joinParts = (parts: string) => parts.replaceAll('.', LABEL_DOT);
    // A dot between two slashes is in a host or a folder.
    const joined = path.replace(/[/\\].*[/\\]/s, joinParts);
    const parts = (isFromTrace ? joined.replace(SPREAD_NAME, joinParts) : joined).split('.');
    const shared = parts.map(this.sharePart).join('.');
    this.layers.set(path, shared);
    return shared;
  }

  readonly shareSymbol = memoize((symbol) => maskSymbol(removePaths(symbol)));

  readonly shareText = memoize((text) => maskPrivateText(removePaths(text)));

  /** These quote the hidden names, so they are for the terminal only. */
  listWarnings(): string[] {
    const warnings = [...this.hidden].slice(0, MAX_WARNINGS).map(([name, { shown, reason }]) => {
      const quoted = toPlainText(name).slice(0, MAX_QUOTED_LENGTH);
      return `"${quoted}" is shared as ${shown}, because ${reason}.`;
    });
    const more = this.hidden.size - warnings.length;
    return more > 0 ? [...warnings, `Other names hidden for such reasons: ${more}.`] : warnings;
  }
}
