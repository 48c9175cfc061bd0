// Trains on what the team knows, and puts the model to use only if it ranks better than the signals do.
// Otherwise the ranking stays as it was.
import { hash } from 'node:crypto';
import { sumOf } from '../../lib/domain/collections.ts';
import { count } from '../../lib/domain/text.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { countKnown, type Evidence, type KnownCount, type Truth } from '../../lib/store/insights/risk-examples.ts';
import {
  dropOutdatedModel,
  modelVersion,
  readModel,
  unlearn,
  whileTraining,
  writeModel,
} from '../../lib/store/insights/risk-model.ts';
import { readState, writeState } from '../../lib/store/state.ts';
import { enrichPending } from '../../lib/store/traces/enrichment.ts';
import { isSpread, LEAST_GROUPS } from './folds.ts';
import { MODEL_FORMAT } from './model.ts';
import { scoringWith } from './scoring.ts';
import { type Quality, trainApart } from './train.ts';
import { readTrainingSet } from './training-set.ts';

export interface Learning {
  readonly status: 'learned' | 'no_better' | 'too_few';
  /** What `status` means here, in a sentence or two. */
  readonly message: string;
  /** Of the model in use: its number, and a hash of it. Null while the signals rank. */
  readonly version: string | null;
  readonly candidates: number;
  /** The candidates that are known to be such. */
  readonly failures: number;
  readonly successes: number;
  readonly known_from: Readonly<Record<Exclude<Evidence, ''>, number>>;
  /** How many of them it was trained on. */
  readonly examples: number;
  readonly quality: Quality | null;
}

export interface LastTraining {
  readonly learning: Learning;
  readonly format: number;
  /** How many models this store has had. */
  readonly models: number;
  readonly knowledge: string;
  /** Epoch milliseconds. */
  readonly at: number;
}

const LAST_TRAINING = 'risk.last_training';
const LEAST_KNOWN = 20;

export async function lastTraining(database: Database): Promise<LastTraining | undefined> {
  const text = (await readState(database)).get(LAST_TRAINING);
  return text === undefined ? undefined : JSON.parse(text);
}

/** Changes with each label, with about 5% more outcomes or feedback, and with about a quarter more other candidates. */
export function knowledgeOf(known: readonly KnownCount[]): string {
  const step = ({ candidates, truth }: KnownCount): number =>
    Math.floor(Math.log(candidates) / Math.log(truth === '' ? 1.25 : 1.05));
  return known
    .map((one) => `${one.truth} ${one.evidence} ${one.evidence === 'labels' ? one.digest : step(one)}`)
    .join();
}

type Tally = Pick<Learning, 'candidates' | 'failures' | 'successes' | 'known_from'>;
type Verdict = Omit<Learning, keyof Tally>;

function tally(known: readonly KnownCount[]): Tally {
  const having = (value: Truth | Evidence): number =>
    sumOf(known, (one) => (one.truth === value || one.evidence === value ? one.candidates : 0));
  return {
    candidates: sumOf(known, ({ candidates }) => candidates),
    failures: having('failure'),
    successes: having('success'),
    known_from: { outcomes: having('outcomes'), feedback: having('feedback'), labels: having('labels') },
  };
}

function tooFew(cause: string): Verdict {
  return {
    status: 'too_few',
    message: `Too little to learn from. ${cause}`,
    version: null,
    examples: 0,
    quality: null,
  };
}

function shortfall({ failures, successes }: Tally): string | undefined {
  if (failures + successes >= LEAST_KNOWN && Math.min(failures, successes) >= LEAST_GROUPS) return undefined;
  return (
    `It takes ${LEAST_KNOWN} known candidates, among them ${LEAST_GROUPS} failures and ${LEAST_GROUPS} successes. ` +
    `The store has ${count(failures, 'failure')} and ${count(successes, 'success', 'successes')}.`
  );
}

/** Of the model in use, unless what it was made from has changed, or it would now score otherwise. */
async function usableVersion(database: Database): Promise<string | null> {
  await dropOutdatedModel(database);
  if ((await lastTraining(database))?.format !== MODEL_FORMAT) return null;
  return (await modelVersion(database)) ?? null;
}

async function fitAndStore(
  database: Database,
  known: readonly KnownCount[],
  number: number,
  signal?: AbortSignal,
): Promise<Verdict> {
  const lacking = shortfall(tally(known));
  if (lacking) return tooFew(lacking);
  const { sources, ...set } = await readTrainingSet(database, known, signal);
  if (!isSpread(set.examples)) {
    return tooFew(`Failures and successes must each come from ${LEAST_GROUPS} conversations that are not repeats.`);
  }
  const { bytes, quality } = await trainApart(set, signal);
  const measured = { examples: set.examples.length, quality };
  if (quality.auc <= Math.max(quality.signals_auc, quality.chance_auc)) {
    const rival = quality.auc <= quality.signals_auc ? 'the signals' : 'chance could';
    const message = `The new model ranks no better than ${rival}.`;
    return { status: 'no_better', message, version: await usableVersion(database), ...measured };
  }
  const digest = hash('sha256', bytes).slice(0, 8);
  const current = await modelVersion(database);
  const version = current?.endsWith(digest) ? current : `${number}-${digest}`;
  if (version !== current) await writeModel(database, { version, bytes }, sources);
  return { status: 'learned', message: 'The model ranks better than the signals.', version, ...measured };
}

/** Scores nothing. The caller must be inside `whileTraining`. */
export async function retrain(database: Database, signal?: AbortSignal): Promise<Learning> {
  const [known, last] = [await countKnown(database), await lastTraining(database)];
  const earlier = last?.models ?? 0;
  const learning = { ...(await fitAndStore(database, known, earlier + 1, signal)), ...tally(known) };
  if (learning.version === null) await unlearn(database);
  const models = Math.max(earlier, Number.parseInt(learning.version ?? '0', 10));
  const record: LastTraining = {
    learning,
    format: MODEL_FORMAT,
    models,
    knowledge: knowledgeOf(known),
    at: Date.now(),
  };
  await writeState(database, { [LAST_TRAINING]: JSON.stringify(record) });
  return learning;
}

/** Gives the model's risk to each candidate that lacks it. False if there is no model, or it went meanwhile. */
export async function scorePending(database: Database): Promise<boolean> {
  const model = await readModel(database);
  if (!model) return false;
  await enrichPending(database, scoringWith(model));
  return (await modelVersion(database)) !== undefined;
}

/** When it resolves with a version, every candidate has a learned risk. */
export async function learn(database: Database): Promise<Learning> {
  const learning = await whileTraining(database, () => retrain(database));
  // An erasure or a flag may take the model away while it scores.
  return learning.version === null || (await scorePending(database)) ? learning : learn(database);
}
