// The errors that tell a user what is wrong with a file, and where in it.
import type { z } from 'zod';
import { ExpectedError } from '../../common/errors';
import { toPlainText } from '../../common/plain-text';

/** The keys and indices that lead to a value inside a document. */
export type JsonPath = readonly PropertyKey[];

const MAX_ISSUES_SHOWN = 3;
const MAX_QUOTED_LENGTH = 40;
const MAX_PATH_STEPS_SHOWN = 8;

const TYPE_NAMES: Record<string, string> = {
  number: 'a finite number',
  int: 'a whole number',
  string: 'text',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
};

/** The error for a bad file. `cause` goes on from the file's name, as in "is empty.", and may quote the file. */
export function createFileError(fileName: string, cause: string): ExpectedError {
  return new ExpectedError(toPlainText(`${fileName} ${cause}`));
}

export function shortenQuote(text: string): string {
  return text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text;
}

/** Writes a path as JavaScript does, such as samples.eventMs[3]. */
export function formatJsonPath(path: JsonPath): string {
  const steps = path
    .slice(0, MAX_PATH_STEPS_SHOWN)
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${shortenQuote(String(step))}`));
  return steps.join('').replace(/^\./, '');
}

export function describeValue(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'object' && value !== null) return 'an object';
  if (typeof value !== 'string') return String(value);
  // repair-json.ts has turned these numbers into strings.
  return /^(NaN|-?Infinity)$/.test(value) ? value : `the text ${JSON.stringify(shortenQuote(value))}`;
}

/** Words one of Zod's issues. The text goes on from the path of the value. */
function describeIssue(issue: z.core.$ZodIssue): string {
  if (issue.input === undefined && issue.code !== 'custom') return 'is missing';
  const mustBe = (wanted: string): string => `is ${describeValue(issue.input)}, but must be ${wanted}`;
  switch (issue.code) {
    case 'invalid_type':
      return mustBe(TYPE_NAMES[issue.expected] ?? issue.expected);
    case 'invalid_value':
      return mustBe(issue.values.map((it) => JSON.stringify(it)).join(' or '));
    case 'too_small':
      if (issue.origin !== 'number' && issue.minimum === 1) return 'is empty';
      if (issue.minimum === 0 && issue.inclusive) return `is ${String(issue.input)}, but cannot be negative`;
      return mustBe(`${issue.inclusive ? 'at least' : 'above'} ${issue.minimum}`);
    case 'invalid_format':
      if (issue.format === 'datetime')
        return mustBe('a date and time with a zone, like 2026-03-01T14:30:00Z');
      break;
  }
  return `is wrong: ${issue.message}`;
}

/** Validates `value`, which stands at `path` in its file. The error names the first few faults by their paths. */
export function validateWithSchema<T>(
  schema: z.ZodType<T>,
  value: unknown,
  fileName: string,
  path: JsonPath,
): T {
  const parsed = schema.safeParse(value, { reportInput: true });
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const faults = issues
    .slice(0, MAX_ISSUES_SHOWN)
    .map((issue) => `${formatJsonPath([...path, ...issue.path]) || 'its content'} ${describeIssue(issue)}`);
  if (issues.length > MAX_ISSUES_SHOWN) faults.push(`and ${issues.length - MAX_ISSUES_SHOWN} more`);
  throw createFileError(fileName, `is not valid: ${faults.join('; ')}.`);
}
