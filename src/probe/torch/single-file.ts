// Packs the modules of the Python probe into one file, which carries their text unchanged and imports them from
// memory. `measure` packs them anew for each run, and `npm run probe` saves the copy that people take elsewhere.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { PACKAGE_ROOT } from '../../system/package-root';

export const PROBE_PACKAGE = join(PACKAGE_ROOT, 'src/probe/python/gpu_timing_probe');

/** Each module stands between these, as a raw string. */
const QUOTES = "'''";

const HEADER = `# Generated from src/probe/python/gpu_timing_probe by \`npm run probe\`. Edit the modules there, not this file.
# Copy it anywhere, and import it or run it: python gpu_timing_probe.py --workload model.py:make
import importlib.util
import sys

PACKAGE = "gpu_timing_probe"
SOURCES = {}
`;

const IMPORTER = `
class Importer:
    """Imports each module from SOURCES, as if this file were a folder that holds them."""

    def find_spec(self, name, path=None, target=None):
        package, _, module = name.partition(".")
        if package == PACKAGE and (module or "__init__") in SOURCES:
            return importlib.util.spec_from_loader(name, self, is_package=not module)
        return None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        name = module.__name__.partition(".")[2] or "__init__"
        # Over ssh there is no __file__, but compiled code always knows where it came from.
        module.__file__ = "%s/%s.py" % (self.exec_module.__code__.co_filename, name)
        exec(compile(SOURCES[name], module.__file__, "exec"), vars(module))


# The package takes the place of this file in sys.modules, and of any other copy of the probe.
for imported in [name for name in sys.modules if name.partition(".")[0] == PACKAGE]:
    del sys.modules[imported]
sys.meta_path.insert(0, Importer())

from gpu_timing_probe import *

if __name__ == "__main__":
    sys.exit(main())
`;

export function packProbe(folder = PROBE_PACKAGE): string {
  const files = readdirSync(folder).filter((file) => /^\w+\.py$/.test(file));
  const modules = files.sort().map((file) => {
    const source = readFileSync(join(folder, file), 'utf8');
    if (source.includes(QUOTES)) throw new Error(`${file} must not hold ${QUOTES}. Use double quotes.`);
    return `\nSOURCES["${basename(file, '.py')}"] = r${QUOTES}${source}${QUOTES}\n`;
  });
  return [HEADER, ...modules, '\n', IMPORTER].join('');
}
