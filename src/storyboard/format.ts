export const COMPOSITION_ID = 'GpuTiming';
export const SIDE = 1080;
export const FPS = 12;
