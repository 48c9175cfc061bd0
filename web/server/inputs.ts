import { z } from 'zod';
import { MAX_ID_LENGTH } from '../../lib/domain/limits.ts';

const MAX_PROSE = 10_000;

const text = (most: number) => z.string('must be text').trim().max(most, `must be at most ${most} characters`);

export const name = text(MAX_ID_LENGTH).min(1, 'is missing');
export const prose = text(MAX_PROSE);
export const nothing = z.object({});

/** The revision that the caller saw. A change that rests on an older one is refused. */
export const revision = z.int().min(0);
