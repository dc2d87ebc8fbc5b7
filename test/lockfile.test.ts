import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8')) as {
  packages: Record<string, any>;
};

/** Looks a name up as Node does: beside the package, then in each folder above it. */
function resolves(locked: Record<string, any>, from: string, name: string): boolean {
  if (locked[`${from}${from && '/'}node_modules/${name}`]?.integrity) return true;
  return (
    from !== '' && resolves(locked, from.slice(0, Math.max(0, from.lastIndexOf('/node_modules/'))), name)
  );
}

function omissions(locked: Record<string, any>): string[] {
  return Object.entries(locked).flatMap(([path, { dependencies, optionalDependencies }]) =>
    Object.keys({ ...dependencies, ...optionalDependencies }).filter((name) => !resolves(locked, path, name)),
  );
}

test("every platform's packages are locked", () => {
  expect(omissions(packages)).toEqual([]);
});

test("a platform's missing package would be noticed", () => {
  const without = { ...packages, 'node_modules/@rspack/binding-win32-x64-msvc': undefined };
  expect(omissions(JSON.parse(JSON.stringify(without)))).toEqual(['@rspack/binding-win32-x64-msvc']);
});

test.each(['darwin-arm64', 'darwin-x64', 'win32-x64', 'linux-x64', 'linux-arm64'])(
  '%s has every binary',
  (platform) => {
    const names = Object.keys(packages).filter((path) => path.includes(platform));
    for (const tool of [
      '@rspack/binding',
      '@remotion/compositor',
      '@esbuild/',
      'koffi',
      '@img/sharp',
      '@napi-rs/canvas',
      '@rolldown/binding',
    ]) {
      expect(names.join()).toContain(tool);
    }
  },
);

test('the lockfile names no registry, and one version of Remotion', () => {
  expect(Object.keys(packages).filter((path) => packages[path].resolved)).toEqual([]);
  const remotion = Object.keys(packages).filter((path) =>
    /node_modules\/(remotion|@remotion\/[^/]+)$/.test(path),
  );
  expect(new Set(remotion.map((path) => packages[path].version)).size).toBe(1);
});
