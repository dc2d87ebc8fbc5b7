// Reads the default props from the text of Root.tsx. Importing that file would load Remotion and the composition.
import { runInNewContext } from 'node:vm';
import { ExpectedError, getErrorMessage } from '../common/errors';
import type { RawProps } from '../props/props';

const LITERAL = /defaultProps=\{([^]*)\}\s*\/>/;
/** Strings and comments are matched so that an `as const` inside one stays. */
const STRING_OR_CAST = /((["'`])(?:\\[^]|(?!\2)[^\\])*\2|\/\/.*|\/\*[^]*?\*\/)|\sas const\b/g;

export function parseRootDefaults(source: string): RawProps {
  const literal = (LITERAL.exec(source)?.[1] ?? '').replace(STRING_OR_CAST, '$1');
  try {
    return structuredClone(runInNewContext(`(${literal})`) as RawProps);
  } catch (error) {
    throw new ExpectedError(
      `The defaultProps in src/Root.tsx must be plain values. ${getErrorMessage(error)}`,
    );
  }
}
