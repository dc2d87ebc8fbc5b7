import type { Measurement } from '../measurement/formats/measurement-v1';
import { writeFileAtomically } from '../system/write-file';

/** Indented, but with each series on one line. Line breaks cannot occur inside JSON strings, so none is touched. */
function layOut(measurement: Measurement): string {
  const indented = JSON.stringify(measurement, null, 2);
  return `${indented.replace(/\[\n([^\]]*)\]/g, (_, items: string) => `[${items.trim().replace(/\n +/g, ' ')}]`)}\n`;
}

export function saveMeasurement(path: string, measurement: Measurement): void {
  writeFileAtomically(path, layOut(measurement));
}
