import type { Writer } from 'protobufjs/minimal.js';
import { inputKeys } from '../../domain/coverage.ts';
import type { FilteredTrace } from '../../domain/flow.ts';
import type { Database } from '../connection/database.ts';
import { binaryInsert, writeList } from '../connection/row-binary.ts';
import { insertChecks } from './contamination.ts';

const writeTexts = (out: Writer, texts: readonly string[]): void => writeList(out, texts, (text) => out.string(text));

const insert = binaryInsert<FilteredTrace>('goldpan.traces', {
  trace_key: (out, { decision }) => out.string(decision.trace_key),
  user_key: (out, { decision }) => out.string(decision.user_key),
  configuration: (out, { decision }) => out.fixed32(decision.revision.configuration),
  parts: (out, { decision }) => out.fixed32(decision.revision.parts),
  content_hash: (out, { decision }) => out.string(decision.revision.content_hash),
  arrived_at: (out, { decision }) => out.sfixed64(decision.arrived_at),
  stratum: (out, { decision }) => out.string(decision.stratum),
  sampling_rule: (out, { decision }) => out.string(decision.sampling_rule),
  inclusion_probability: (out, { decision }) => out.double(decision.inclusion_probability),
  sampled: (out, { candidate }) => out.bool(candidate !== null),
  filter_version: (out, { filter_version }) => out.string(filter_version),
  trace_id: (out, { facts }) => out.string(facts.trace_id),
  timestamp: (out, { facts }) => out.sfixed64(Date.parse(facts.timestamp)),
  agent: (out, { facts }) => out.string(facts.agent),
  topic: (out, { facts }) => out.string(facts.topic),
  model: (out, { facts }) => out.string(facts.model),
  prompt_version: (out, { facts }) => out.string(facts.prompt_version),
  outcome: (out, { facts }) => out.string(facts.outcome),
  confidence: (out, { facts }) =>
    facts.confidence === null ? out.bool(true) : out.bool(false).double(facts.confidence),
  message_count: (out, { facts }) => out.fixed32(facts.message_count),
  user_turns: (out, { facts }) => out.fixed32(facts.user_turns),
  input_length: (out, { facts }) => out.fixed32(facts.input_length),
  tool_calls: (out, { facts }) => out.fixed32(facts.tool_calls),
  tools: (out, { facts }) => writeTexts(out, facts.tools),
  cluster_id: (out, { cluster_id }) => out.string(cluster_id),
  input_keys: (out, { candidate }) =>
    writeList(out, candidate ? inputKeys(candidate.trace) : [], (key) => out.fixed64(key)),
  privacy_hits: (out, { candidate }) =>
    writeList(out, candidate?.hits ?? [], (hit) => out.string(hit.field).string(hit.category).fixed32(hit.count)),
  privacy_scanned: (out, { candidate }) =>
    writeList(out, Object.entries(candidate?.scanned ?? {}), ([field, count]) => out.string(field).fixed32(count)),
  identity_keys: (out, { candidate }) => writeTexts(out, candidate?.identity_keys ?? []),
  trace: (out, { candidate }) => out.string(candidate ? JSON.stringify(candidate.trace) : ''),
});

/** Marks go first, so that no reader sees a contaminated candidate as clean. */
export async function insertTraces(database: Database, traces: readonly FilteredTrace[]): Promise<void> {
  const checks = traces.flatMap(({ decision: { trace_key, user_key, revision }, contamination }) =>
    contamination ? [{ trace_key, user_key, ...revision, ...contamination }] : [],
  );
  await insertChecks(database, checks);
  await insert(database, traces);
}
