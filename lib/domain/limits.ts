export const MEGABYTE = 1024 * 1024;

/** One record as it arrives, and one trace after its parts are merged. */
export const MAX_RECORD_BYTES = 32 * MEGABYTE;

/** In one record or OTLP request. Two bytes can stand for a value, which takes a hundred once it is parsed. */
export const MAX_VALUES = 4_000_000;

export const MAX_NESTING = 100;

export const MAX_MESSAGES = 50_000;

export const MAX_ID_LENGTH = 1024;
