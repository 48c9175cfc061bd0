// Decides which failures belong together. It reads them all once, and keeps counts of what they share.
import { spaced } from '../../lib/domain/text.ts';
import type { Stratum } from '../../lib/domain/trace.ts';
import { SIGNALS } from '../../lib/signals/signals.ts';
import { binomialTest } from '../../lib/statistics/intervals.ts';
import type { Basis, Failure, Membership } from '../../lib/store/patterns/members.ts';
import { CRASH } from './cause.ts';
import { commonPart, errorFamilies, type Family, wordingKey } from './error-families.ts';
import { createSentenceGroups } from './sentences.ts';

export interface Group extends Omit<Membership, 'pattern_id'> {
  /** Equal for failures that belong together. */
  readonly key: string;
}

export interface Grouping {
  /** Takes every failure, oldest first, before the first call of `groupOf`. */
  observe(failure: Failure): void;
  groupOf(failure: Failure): Group | undefined;
}

/** These bound the memory. Past them, a new error counts as its tool's, and other new kinds get no pattern. */
const MOST_WORDINGS = 20_000;
const MOST_COUNTS = 100_000;

/** It takes this many failures with no signal to make a pattern of what they share. */
const FEWEST = { judge: 3, complaint: 5, changed: 3, other: 2 };
/** A signal gets a pattern of its own in a topic where it is this many times as common as in the others. */
const CONCENTRATION = 4;
const CONCENTRATION_P = 0.001;

const keyOf = (...parts: string[]): string => parts.join('\n');
const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

function signalTitle(signal: string, tool: string, error: string): string {
  const said = /[\p{L}\d]/u.test(error) ? `: ${error}` : '';
  if (signal === CRASH) return `The run crashes${said}`;
  if (signal === 'tool_error') return `${tool || 'A tool'} fails${said}`;
  const title = SIGNALS.find(({ name }) => name === signal)?.title ?? spaced(signal);
  return tool ? `${title} (${tool})` : title;
}

/** One way to group a failure, which holds if enough others go the same way. */
interface Option {
  readonly key: string;
  readonly basis: Basis;
  readonly fewest: number;
  readonly title: string;
  readonly by_topic?: boolean;
}

/** What is known of a failure that no signal explains. */
const ENDINGS: Partial<Record<Stratum, string>> = {
  negative_feedback: 'Users rate it down',
  escalated: 'It is handed to a person',
  error: 'It ends in an error',
  suspect: 'The conversation looks strained',
};

const complaintTitle = ({ complaint }: Failure): string => `Users say: ${complaint}`;

/**
 * For a failure that no signal explains, from the most telling to the least. A failure mode comes last, or each label
 * would take its trace away from those like it that have no label yet.
 */
function unexplainedOptions(failure: Failure, complaintKey: string | undefined, tasks: ReadonlySet<string>): Option[] {
  const { changing_tool, last_tool, cluster_id, stratum } = failure;
  const topic = failure.topic || failure.found_topic;
  const mode = failure.reviewer_mode || failure.judge_mode;
  const ending = ENDINGS[stratum] ?? 'Fails silently';
  const options: Option[] = [];
  function offer(basis: Basis, key: string, title: string, fewest = FEWEST.other): void {
    options.push({ basis, key, title, fewest, by_topic: basis === 'topic' && topic !== '' });
  }
  // One task often has several found topics, one for each way to ask for it.
  if (failure.topic === '' && tasks.has(last_tool)) {
    const title = `${ending} after ${last_tool}`;
    options.push({ basis: 'topic', key: keyOf('task', last_tool), title, fewest: FEWEST.other });
  }
  if (changing_tool)
    offer('topic', keyOf('changed', changing_tool, topic), `${ending} after ${changing_tool}`, FEWEST.changed);
  if (topic) offer('topic', keyOf('topic', topic), ending);
  if (complaintKey) offer('complaint', complaintKey, complaintTitle(failure));
  if (cluster_id) offer('request', keyOf('request', cluster_id), 'The same request goes wrong repeatedly');
  if (mode) offer('mode', keyOf('mode', mode), capitalised(spaced(mode)));
  return options;
}

/** `topicSizes` has the number of all traces in each stated topic. `tasks` are tools that stand for one task. */
export function createGrouping(topicSizes: ReadonlyMap<string, number>, tasks: ReadonlySet<string>): Grouping {
  const traffic = [...topicSizes.values()].reduce((sum, size) => sum + size, 0);
  const counts = new Map<string, number>();
  const wordingsByTool = new Map<string, Set<string>>();
  const familiesByTool = new Map<string, Map<string, Family>>();
  const [reasons, complaints] = [createSentenceGroups(), createSentenceGroups()];
  const concentrated = new Map<string, boolean>();
  let wordings = 0;

  const countOf = (key: string): number => counts.get(key) ?? 0;
  function count(key: string): void {
    if (counts.size < MOST_COUNTS || counts.has(key)) counts.set(key, countOf(key) + 1);
  }

  const sentenceKey = (kind: string, group: string | undefined): string | undefined => group && keyOf(kind, group);
  const isExplained = ({ signal, is_symptom }: Failure): boolean => signal !== '' && !is_symptom;

  function observe(failure: Failure): void {
    const { signal, tool, error, topic } = failure;
    if (error !== '' && wordings < MOST_WORDINGS) {
      const known = wordingsByTool.get(keyOf(signal, tool)) ?? new Set();
      wordings -= known.size;
      wordingsByTool.set(keyOf(signal, tool), known.add(wordingKey(error)));
      wordings += known.size;
    }
    if (signal !== '') for (const key of [keyOf('signal', signal), keyOf('signal', signal, topic)]) count(key);
    if (isExplained(failure)) return;
    const reasonKey = sentenceKey('judge', reasons.add(failure.judge_reason));
    if (reasonKey) count(reasonKey);
    if (signal !== '') return;
    const complaintKey = sentenceKey('complaint', complaints.add(failure.complaint));
    for (const { key } of unexplainedOptions(failure, complaintKey, tasks)) {
      count(key);
      if (complaintKey) count(keyOf(key, complaintKey));
    }
    const subject = failure.topic || failure.found_topic;
    if (!complaintKey) return;
    count(keyOf(complaintKey, subject));
    const largest = keyOf('largest topic', complaintKey);
    counts.set(largest, Math.max(countOf(largest), countOf(keyOf(complaintKey, subject))));
  }

  function isConcentrated(signal: string, topic: string): boolean {
    const key = keyOf('signal', signal, topic);
    if (!concentrated.has(key)) {
      const [here, all] = [countOf(key), countOf(keyOf('signal', signal))];
      const share = (topicSizes.get(topic) ?? traffic) / traffic;
      const isCommoner = share < 1 && here / share >= (CONCENTRATION * (all - here)) / (1 - share);
      concentrated.set(key, isCommoner && here >= 5 && binomialTest(here, all, share) < CONCENTRATION_P);
    }
    return concentrated.get(key) === true;
  }

  function signalOption({ signal, tool, error, topic }: Failure): Option {
    const source = keyOf(signal, tool);
    const known = wordingsByTool.get(source);
    const wording = wordingKey(error);
    if (known?.has(wording)) {
      if (!familiesByTool.has(source)) familiesByTool.set(source, errorFamilies([...known]));
      const family = familiesByTool.get(source)?.get(wording);
      const title = signalTitle(signal, tool, commonPart(error, family));
      return { key: keyOf(source, family?.key ?? wording), basis: 'signal', fewest: 0, title };
    }
    const by_topic = tool === '' && topic !== '' && isConcentrated(signal, topic);
    const key = by_topic ? keyOf(source, '', topic) : source;
    return { key, basis: 'signal', fewest: 0, title: signalTitle(signal, tool, ''), by_topic };
  }

  function optionsOf(failure: Failure): Option[] {
    if (isExplained(failure)) return [signalOption(failure)];
    const reasonKey = sentenceKey('judge', reasons.find(failure.judge_reason));
    const judged: Option[] = reasonKey
      ? [{ key: reasonKey, basis: 'judge', fewest: FEWEST.judge, title: failure.judge_reason }]
      : [];
    if (failure.signal !== '') return [...judged, signalOption(failure)];
    const complaintKey = sentenceKey('complaint', complaints.find(failure.complaint));
    const isMostlyThisComplaint = ({ key }: Option): boolean =>
      countOf(keyOf(key, complaintKey ?? '')) > Math.max(1, countOf(key) / 2);
    const others = unexplainedOptions(failure, complaintKey, tasks).map((option) =>
      complaintKey && isMostlyThisComplaint(option) ? { ...option, title: complaintTitle(failure) } : option,
    );
    // One complaint across topics says more than any of those topics does.
    const isWidespread = ({ key, basis }: Option): boolean =>
      basis === 'complaint' && countOf(key) >= Math.max(FEWEST.complaint, 2 * countOf(keyOf('largest topic', key)));
    return [...judged, ...others.filter(isWidespread), ...others];
  }

  function groupOf(failure: Failure): Group | undefined {
    const option = optionsOf(failure).find(({ key, fewest }) => countOf(key) >= fewest);
    if (!option) return undefined;
    const { key, basis, title, by_topic = false } = option;
    const [signal, tool] = basis === 'signal' ? [failure.signal, failure.tool] : ['', ''];
    const by_verdict = failure.by_verdict || basis === 'judge' || basis === 'mode';
    return { key, basis, signal, tool, message: failure.message, title, by_topic, by_verdict };
  }

  return { observe, groupOf };
}
