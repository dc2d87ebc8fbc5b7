// Where Studio saves, and how its file combines with the defaults in Root.tsx. The commands share this with the page.
import { propsSchema, type RawProps } from '../props/props';
import { migrateActRows } from './act-rows';

/** An ordinary props file in the public folder. */
export const SAVED_FILE = 'gpu-timing-studio.json';

/** The files that examples/card.json names. A copy of it finds them wherever it lies. */
export const EXAMPLE_FILES = ['cuda_graph.json', 'cuda_graph.versus.json', 'amdahl.svg'] as const;

export const describeBundledFile = (file: string) =>
  file.endsWith('.json')
    ? `There is no ${file} here, so this is the bundled measurement. Run measure to time your own GPU.`
    : `There is no ${file} here, so this is the bundled picture.`;

const ALWAYS_SET = Object.entries(propsSchema.shape)
  .filter(([name, field]) => ['shape', 'videoFps'].includes(name) || !field.safeParse(undefined).success)
  .map(([name]) => name);

/** Once there is a file, Root.tsx only fills its gaps. A prop that was cleared in Studio does not come back. */
export function combineDefaults(root: RawProps, file: RawProps | undefined): RawProps {
  const inherited = Object.entries(root).filter(([name]) => !file || ALWAYS_SET.includes(name));
  return migrateActRows({ ...Object.fromEntries(inherited), ...file });
}
