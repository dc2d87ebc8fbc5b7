// Adapts our messages to Remotion's commands and Studio, which have props but none of our flags.
import { ExpectedError } from '../common/errors';

/** For example, `--code or the "code" prop` becomes `the "code" prop`. */
export const removeFlagNames = (message: string) => message.replace(/--[a-z-]+ or (?=the "\w+" prop)/g, '');

/** Remotion would bury the message of an expected error under the source of each stack frame. */
export function stripStackTrace(error: unknown): unknown {
  if (!(error instanceof ExpectedError)) return error;
  const message = removeFlagNames(error.message);
  return Object.assign(new ExpectedError(message), { stack: `Error: ${message}` });
}
