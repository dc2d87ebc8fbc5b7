// The errors that are shown to the user as a plain message. Any other error is a bug, and is shown with its stack.

/** A failure that the user can mend. Its message names the cause and the way out, and no stack is shown. */
export class ExpectedError extends Error {}

/** The command's options are wrong, alone or in combination. The command exits with status 2. */
export class UsageError extends ExpectedError {}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
