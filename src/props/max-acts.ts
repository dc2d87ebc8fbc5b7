// The most acts that a video may have, since the chapter bar has room for no more. The code that cleans up old
// outputs needs this number without the schema of the props.
export const MAX_ACTS = 50;
