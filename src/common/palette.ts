// The built-in colours of the video and of the report's page. An author can override them by these names.

export const PALETTE = {
  background: '#1a1a2e',
  panel: '#16213e',
  /** The border of a panel. */
  edge: '#2c3660',
  /** The background of code. */
  code: '#0d1117',
  text: '#e8e8f0',
  faint: '#9c9cc4',
  accent: '#a8a8ff',
  cpu: '#00d4ff',
  gpu: '#ff6b9d',
  /** Work that has been launched and waits for the GPU. */
  queue: '#ff9500',
  /** The CPU's timer, the CPU's waits for the GPU, and cautions. */
  timer: '#ffe066',
  /** CUDA events, and anything that is shown as right. */
  event: '#4ade80',
  wrong: '#ff5f52',
} as const;
