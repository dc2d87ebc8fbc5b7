/** One character for each byte, as `btoa` takes it. Browsers have no Buffer. */
export function toBinaryString(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
}
