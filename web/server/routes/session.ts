import { FAILURE_MODES, failureModes } from '../../../evals/cases/taxonomy.ts';
import { holderName } from '../../../evals/review/claims.ts';
import { nothing } from '../inputs.ts';
import { query } from '../route.ts';

export const SESSION_ROUTES = {
  session: query(nothing, async ({ by, roles, hasToken, config, review }) => ({
    name: by,
    claims_as: holderName(review, by),
    roles: [...roles],
    has_token: hasToken,
    failure_modes: failureModes(config.curation).map((mode) => ({ mode, meaning: FAILURE_MODES[mode] })),
    is_taxonomy_closed: config.curation.failure_modes !== undefined,
    targets: Object.keys(config.workbench.targets),
  })),
};
