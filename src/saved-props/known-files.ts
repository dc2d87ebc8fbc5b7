// The names of the files that both the commands and the browser look for. This file imports nothing, so that
// `--help` can load it.

/** Studio saves its form under this name in the public folder. It is an ordinary props file. */
export const SAVED_FILE = 'gpu-timing-studio.json';

/** The files that examples/card.json names. A copy of that card finds them from any folder. */
export const EXAMPLE_FILES = ['cuda_graph.json', 'cuda_graph.versus.json', 'amdahl.svg'] as const;

export const describeBundledFile = (file: string) =>
  file.endsWith('.json')
    ? `There is no ${file} here, so this is the bundled measurement. Run measure to time your own GPU.`
    : `There is no ${file} here, so this is the bundled picture.`;
