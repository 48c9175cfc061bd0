// The policy that a store remembers. It is encrypted, because a list of words to remove is personal data.

import { readFileSync } from 'node:fs';
import { withSuccessRate } from '../config/pipeline.ts';
import { loosenings, POLICY_KEYS, POLICY_PARTS, type Policy, type PolicyPart } from '../config/policy.ts';
import { type Config, DEFAULT_POLICY, toConfig, withPolicy } from '../config/schema.ts';
import { UsageError } from '../domain/errors.ts';
import type { Identity } from '../domain/identity.ts';
import { packagePath } from '../domain/package.ts';
import { sealAll, unseal } from './archive/seal.ts';
import type { Database } from './connection/database.ts';
import type { Store } from './open.ts';
import { readState, writeState } from './state.ts';

type KeyedDatabase = Pick<Store, 'database' | 'keys'>;

/** The policy to apply now. It is the same object for as long as nothing changes. */
export type CurrentPolicy = () => Promise<Policy>;

/** Long enough for the stages of one batch to share a query, and shorter than any command that changes the policy. */
const FRESH_FOR_MS = 200;

/** The filter version of 0.1.0 under the default policy. That release recorded no more of a policy than this hash. */
const DEFAULT_FILTER_OF_0_1 = 'c8a877d85dd5';

const stateName = (part: PolicyPart): string => `policy.${part}`;

// The order of keys counts, since the first path that fits a field applies.
const isSame = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

async function readRemembered({ database, keys }: KeyedDatabase): Promise<Partial<Policy>> {
  const state = await readState(database);
  const entries = POLICY_PARTS.flatMap((part) => {
    const sealed = state.get(stateName(part));
    if (!sealed) return [];
    return [[part, JSON.parse(unseal(keys.pseudonym, part, Buffer.from(sealed, 'base64')).toString())]];
  });
  return asStated(Object.fromEntries(entries));
}

/** Through the schema again, so that a setting which a later release adds takes its default. */
function asStated({ drop, ...sections }: Partial<Record<PolicyPart, unknown>>): Partial<Policy> {
  return toConfig({ ...sections, gateway: { drop } }).stated;
}

async function remember({ database, keys }: KeyedDatabase, parts: [PolicyPart, unknown][]): Promise<void> {
  const sealed = sealAll(
    keys.pseudonym,
    parts.map(([part, value]) => ({ traceKey: part, payload: Buffer.from(JSON.stringify(value)) })),
  );
  await writeState(
    database,
    Object.fromEntries(parts.map(([part], i) => [stateName(part), sealed[i]?.toString('base64') ?? ''])),
  );
}

/** What a store that was last filled by 0.1.0 recorded. Its success rate may have come from an option, so it is left out. */
async function policyOf0_1(database: Database): Promise<{ known: Partial<Policy>; hadOwnPrivacy: boolean }> {
  const rows = await database.rows<{ settings: string }>(
    'SELECT settings FROM goldpan.configurations ORDER BY number DESC LIMIT 20',
  );
  const recorded = rows.map((row): Partial<Policy> & { filter_version?: string } => JSON.parse(row.settings));
  const filter = recorded[0]?.filter_version;
  if (filter === undefined) return { known: {}, hadOwnPrivacy: false };
  const { sampling = DEFAULT_POLICY.sampling, mapping } = recorded.find((settings) => settings.mapping) ?? {};
  const rules = sampling.rules.filter(({ name }) => name !== 'success-rate');
  return {
    known: asStated({ sampling: { ...sampling, rules, success_rate: undefined }, mapping }),
    hadOwnPrivacy: filter !== DEFAULT_FILTER_OF_0_1,
  };
}

/** The config, with what the store remembers in place of each part of the policy that it does not state. */
export async function configForStore(store: KeyedDatabase, config: Config): Promise<Config> {
  return withPolicy(config, { ...DEFAULT_POLICY, ...(await readRemembered(store)), ...config.stated });
}

/**
 * For a process that stays up while others change the policy. It takes on a newer privacy policy or drop list, unless
 * that would loosen its own. It keeps to the rules that its own config states. It says so when its config is behind.
 */
function followPolicy(store: KeyedDatabase, { stated }: Config, say: (text: string) => void): CurrentPolicy {
  let last: { remembered: Partial<Policy>; policy: Policy } | undefined;
  let fresh: { since: number; policy: Promise<Policy> } | undefined;

  function choose<Part extends PolicyPart>(part: Part, remembered: Partial<Policy>): Policy[Part] {
    const [own, stored] = [stated[part], remembered[part]] as (Policy[Part] | undefined)[];
    const applied = own ?? last?.policy[part];
    if (!applied || !stored || isSame(applied, stored)) return own ?? stored ?? DEFAULT_POLICY[part];
    const follows = !own || ((part === 'privacy' || part === 'drop') && loosenings(part, own, stored).length === 0);
    say(
      `This process has an older config than the store: \`${POLICY_KEYS[part]}\` has changed since it started. ` +
        (follows ? "It now applies the store's." : 'It keeps to its own. Restart it with the new config, then replay.'),
    );
    return follows ? stored : applied;
  }

  async function read(): Promise<Policy> {
    const remembered = await readRemembered(store);
    if (last && isSame(last.remembered, remembered)) return last.policy;
    const policy = Object.fromEntries(POLICY_PARTS.map((part) => [part, choose(part, remembered)]));
    last = { remembered, policy: policy as unknown as Policy };
    return last.policy;
  }

  return () => {
    if (!fresh || performance.now() - fresh.since > FRESH_FOR_MS) fresh = { since: performance.now(), policy: read() };
    return fresh.policy;
  };
}

/** Makes what the config states the store's policy, and says what that loosens. Call it before storing any trace. */
export async function adoptPolicy(
  store: KeyedDatabase,
  config: Config,
  say: (text: string) => void,
  { dryRun = false } = {},
): Promise<CurrentPolicy> {
  const remembered = await readRemembered(store);
  const { known, hadOwnPrivacy } = await policyOf0_1(store.database);
  if (hadOwnPrivacy && !remembered.privacy && !config.stated.privacy) {
    throw new UsageError(
      'This store was filled under a privacy policy that Goldpan 0.1.0 did not record. Run this once with that ' +
        'goldpan.yaml (--config), and the store will remember it. For the default policy, write `privacy: {}` there.',
    );
  }
  const before: Policy = { ...DEFAULT_POLICY, ...known, ...remembered };
  const after: Policy = { ...before, ...config.stated };
  const isDefault = (part: PolicyPart): boolean => isSame(before[part], DEFAULT_POLICY[part]);
  for (const part of POLICY_PARTS) {
    const key = POLICY_KEYS[part];
    const looser = remembered[part] || !isDefault(part) ? loosenings(part, before[part], after[part]) : [];
    if (looser.length > 0) say(`The config loosens this store's \`${key}\`: ${looser.join('; ')}.`);
    if (!config.stated[part] && !isDefault(part)) {
      say(`No config states \`${key}\`, so the one that this store remembers holds.`);
    }
  }
  if (known.sampling && !remembered.drop && !config.stated.drop) {
    say('Goldpan 0.1.0 did not record `gateway.drop`. If this store had a drop list, run this with its goldpan.yaml.');
  }
  if (dryRun) return async () => after;
  const changed = POLICY_PARTS.filter(
    (part) => (config.stated[part] || !isDefault(part)) && !isSame(remembered[part], after[part]),
  );
  await remember(
    store,
    changed.map((part) => [part, after[part]]),
  );
  const current = followPolicy(store, config, say);
  await current();
  return current;
}

/** `npm run generate` writes it from the code of lib/signals. */
export const SIGNALS_FINGERPRINT_FILE = packagePath('data', 'signals-fingerprint.txt');

/**
 * Everything that can make the same archive give other rows. Each change of it takes the next configuration number.
 * It is stored in the clear, so a rule's texts, which may name a person, stand as keyed hashes.
 */
export function revisionSettings(
  identity: Identity,
  { sampling: stated, mapping }: Pick<Policy, 'sampling' | 'mapping'>,
  successRate: number | undefined,
  filter: string,
): object {
  const sampling = withSuccessRate(stated, successRate);
  const rules = sampling.rules.map((rule) =>
    rule.text ? { ...rule, text: rule.text.map(identity.contentHash) } : rule,
  );
  const signals = readFileSync(SIGNALS_FINGERPRINT_FILE, 'utf8').slice(0, 12);
  return { sampling: { ...sampling, rules }, mapping, filter, signals };
}
