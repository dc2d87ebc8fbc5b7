// Prepares bytes for base64 encoding in code that also runs in a browser, where there is no Buffer.

/** Returns a string with one character for each byte, which is what `btoa` takes. */
export function toBinaryString(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
}
