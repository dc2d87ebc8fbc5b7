// Combines the props file that Studio saves with the default props in Root.tsx.
import { propsSchema, type RawProps } from '../props/props';
import { migrateActRows } from './act-rows';

/** The props that Studio's form cannot leave empty. */
const REQUIRED_PROPS = Object.entries(propsSchema.shape)
  .filter(([name, field]) => ['shape', 'videoFps'].includes(name) || !field.safeParse(undefined).success)
  .map(([name]) => name);

/** Once the file exists, Root.tsx supplies only required props, so one that was cleared in Studio stays cleared. */
export function combineDefaults(rootDefaults: RawProps, savedFile?: RawProps): RawProps {
  const inherited = Object.entries(rootDefaults).filter(
    ([name]) => !savedFile || REQUIRED_PROPS.includes(name),
  );
  return migrateActRows({ ...Object.fromEntries(inherited), ...savedFile });
}
