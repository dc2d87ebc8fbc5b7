export const FILM_NAMES = ['explainer', 'profile', 'comparison', 'series'] as const;
