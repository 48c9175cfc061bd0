import { z } from 'zod';
import { hasNoCredentials } from './judge.ts';

export const patternsConfig = z.strictObject({
  webhook: z
    .url({ protocol: /^https?$/, error: 'must be an http:// or https:// address' })
    .refine(hasNoCredentials, 'must hold no credentials; set GOLDPAN_WEBHOOK_TOKEN')
    .optional()
    .describe('An address that is told of each new or returning pattern. `GOLDPAN_WEBHOOK_URL` replaces it.'),
});
