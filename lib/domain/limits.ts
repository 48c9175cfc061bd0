export const MEGABYTE = 1024 * 1024;

/** One record as it arrives, and one trace after its parts are merged. */
export const MAX_RECORD_BYTES = 32 * MEGABYTE;

/** In one record or OTLP request. Two bytes can stand for a value, which takes a hundred once it is parsed. */
export const MAX_VALUES = 4_000_000;

export const MAX_NESTING = 100;

export const MAX_MESSAGES = 50_000;

export const MAX_ID_LENGTH = 1024;

/** More traces than this under one session id, agent and user are no conversation: the id is probably a constant. */
export const MAX_SESSION_TURNS = 1000;

/** Feedback on a session is copied into each of its traces. */
export const MAX_SESSION_FEEDBACK_BYTES = 64 * 1024;
