/** `convert(value)`, or undefined where there is no value. Unlike `&&`, it converts 0 and false too. */
export function mapDefined<From, To>(value: From | undefined, convert: (value: From) => To): To | undefined {
  return value === undefined ? undefined : convert(value);
}
