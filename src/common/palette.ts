/** The colours of the video and of the report's page. */
export const PALETTE = {
  background: '#1a1a2e',
  panel: '#16213e',
  edge: '#2c3660',
  code: '#0d1117',
  text: '#e8e8f0',
  accent: '#a8a8ff',
  faint: '#9494bd',
  rule: '#74749e',
  /** Text on a bright shape. */
  ink: '#12122a',
  cpu: '#00d4ff',
  gpu: '#ff6b9d',
  queue: '#ff9500',
  /** The host's clock, and the host's wait. */
  timer: '#ffe066',
  event: '#4ade80',
  wrong: '#ff5f52',
} as const;
