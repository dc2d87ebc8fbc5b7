// Reads the default props from the text of Root.tsx. Importing that file would load Remotion and the composition.
import { runInNewContext } from 'node:vm';
import { ExpectedError, getErrorMessage } from '../common/errors';
import type { RawProps } from '../props/props';

const DEFAULT_PROPS_LITERAL = /defaultProps=\{([^]*)\}\s*\/>/;
/**
 * An earlier Studio wrote `as const` into the literal, which is not JavaScript. The first group matches strings and
 * comments, so that the same words inside one of those are kept.
 */
const STRING_OR_CAST = /((["'`])(?:\\[^]|(?!\2)[^\\])*\2|\/\/.*|\/\*[^]*?\*\/)|\sas const\b/g;

export function parseRootDefaults(source: string): RawProps {
  const literal = (DEFAULT_PROPS_LITERAL.exec(source)?.[1] ?? '').replace(STRING_OR_CAST, '$1');
  try {
    return structuredClone(runInNewContext(`(${literal})`) as RawProps);
  } catch (error) {
    throw new ExpectedError(
      `The defaultProps in src/Root.tsx must be plain values. ${getErrorMessage(error)}`,
    );
  }
}
