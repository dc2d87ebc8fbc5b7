// Studio serves the whole folder that it runs in, and saves into its source. So outside a checkout it runs in a
// temporary copy of the package, and neither the user's folder nor node_modules is within its reach.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { CodemodsInternals } from '@remotion/codemods';
import { dependencies } from '../../package.json';
import { COPIES } from '../films/inline-files';
import type { RawProps } from '../films/props';
import { PACKAGE_ROOT } from '../system/package-root';
import { ASSETS } from './site';

const ROOT = join('src', 'Root.tsx');
const COPIED = ['src', 'package.json', 'tsconfig.json', 'remotion.config.ts', ...ASSETS];

const isOurs = (name: string) =>
  COPIED.includes(name) || (name.startsWith('src') && existsSync(join(PACKAGE_ROOT, name)));

function link(target: string, path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path, 'junction');
}

/** Studio's Render button will write to the folder `out`. */
export function makeProject(project: string, out: string): void {
  for (const name of COPIED)
    cpSync(join(PACKAGE_ROOT, name), join(project, name), { recursive: true, dereference: true });
  // One by one, since an installer may spread them over several node_modules.
  for (const name of Object.keys(dependencies)) {
    const folders = createRequire(import.meta.url).resolve.paths(name) ?? [];
    const found = folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
    if (found) link(found, join(project, 'node_modules', name));
  }
  link(out, join(project, 'out'));
}

/** The files that Studio has added: a render outside out/, or a file dropped on its Assets panel. */
export function addedFiles(project: string, folder = ''): string[] {
  return readdirSync(join(project, folder), { withFileTypes: true }).flatMap((entry) => {
    const name = join(folder, entry.name);
    if (['node_modules', join('public', COPIES)].includes(name)) return [];
    if (entry.isDirectory()) return addedFiles(project, name);
    return entry.isFile() && !isOurs(name) ? name : [];
  });
}

export function writeDefaultProps(project: string, props: RawProps): void {
  const source = readFileSync(join(PACKAGE_ROOT, ROOT), 'utf8');
  const literal = () => `defaultProps={${JSON.stringify(props)}} />`;
  writeFileSync(join(project, ROOT), source.replace(/defaultProps=\{[^]*\/>/, literal));
}

/** Gives the saved props, or undefined while Root.tsx does not parse. It is polled, so it parses only a new text. */
export function defaultPropsReader(project: string): () => RawProps | undefined {
  let last: { source: string; props?: RawProps } | undefined;
  return () => {
    const source = readFileSync(join(project, ROOT), 'utf8');
    if (source !== last?.source) {
      const found = CodemodsInternals.computeCanUpdateDefaultPropsFromContent(source, 'GpuTiming');
      last = { source, props: found.canUpdate ? found.currentDefaultProps : undefined };
    }
    return last.props;
  };
}
