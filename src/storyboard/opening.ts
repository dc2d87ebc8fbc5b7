/** Every act after the first opens by taking over from the one before. */
export const OPENING = { clear: [0, 0.25], rearrange: [0, 0.58], enter: [0.17, 0.58] } as const;
