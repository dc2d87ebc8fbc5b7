/** The lines of the act "why", by scene. */
export const why = {};
