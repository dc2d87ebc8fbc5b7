/** The colours of the video and of the report's page. */
export const PALETTE = {
  background: '#1a1a2e',
  panel: '#16213e',
  edge: '#2c3660',
  /** Behind code. */
  code: '#0d1117',
  text: '#e8e8f0',
  faint: '#9c9cc4',
  accent: '#a8a8ff',
  cpu: '#00d4ff',
  gpu: '#ff6b9d',
  queue: '#ff9500',
  /** The host's clock, the host's wait, and caution. */
  timer: '#ffe066',
  /** CUDA events, and what is right. */
  event: '#4ade80',
  wrong: '#ff5f52',
} as const;
