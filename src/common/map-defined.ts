// Applies a function to a value that may be missing, such as an optional field of a recording.

/** Returns `convert(value)`, or undefined if there is no value. Unlike `value && …`, it converts 0 and false too. */
export function mapDefined<From, To>(value: From | undefined, convert: (value: From) => To): To | undefined {
  return value === undefined ? undefined : convert(value);
}
