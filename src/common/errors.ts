/** A failure that the user can mend. Its message names the cause and the way out, and no stack is shown. */
export class ExpectedError extends Error {}

/** Options that are wrong in themselves or together: exit status 2. */
export class UsageError extends ExpectedError {}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
