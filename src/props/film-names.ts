// The values of the `film` prop. They have a file of their own, so that `--help` need not load the props' schema.
export const FILM_NAMES = ['explainer', 'profile', 'comparison', 'series'] as const;
