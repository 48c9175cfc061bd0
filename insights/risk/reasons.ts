// Says in plain words what raised a score. Every word that is quoted comes from the trace itself.
import { groupBy, sumOf } from '../../lib/domain/collections.ts';
import { MEASURES, type RiskModel, type Score } from './model.ts';
import { type Reading, termId, type View, viewOf } from './profile.ts';

interface Reason {
  readonly text: string | false;
  readonly adds: number;
}

const MOST_REASONS = 3;
const MOST_QUOTED = 3;
/** On a scale where a failure scores 1 more than a success. */
const WORTH_SAYING = 0.03;

const quoted = (terms: readonly string[]): string => terms.map((term) => `"${term}"`).join(', ');
const toolsIn = (terms: readonly string[]): string[] => [...new Set(terms.map((term) => term.split(' ')[0] ?? ''))];

/** Numbers, pseudonyms and the shortest words would tell a reader nothing. */
const isTelling = (term: string): boolean => !/[\d_]/.test(term) && !/^(?:[a-z]{1,3}(?: |$))+$/.test(term);
const isOneTool = (term: string): boolean => !/[ ^$]/.test(term);

interface Topic {
  readonly views: readonly View[];
  fits(term: string): boolean;
  say(terms: readonly string[]): string;
}

const TOPICS: readonly Topic[] = [
  { views: ['user'], fits: isTelling, say: (terms) => `The user writes ${quoted(terms)}, as in known failures` },
  {
    views: ['answers', 'ending'],
    fits: isTelling,
    say: (terms) => `The agent writes ${quoted(terms)}, as in known failures`,
  },
  { views: ['results'], fits: isTelling, say: (terms) => `Results hold ${quoted(terms)}, as in known failures` },
  { views: ['tools'], fits: isOneTool, say: (terms) => `It calls ${terms.join(', ')}, as known failures do` },
  {
    views: ['shapes', 'changes'],
    fits: () => true,
    say: (terms) => `It calls ${toolsIn(terms).join(', ')} with arguments like those of known failures`,
  },
  { views: ['setting'], fits: () => true, say: () => 'Its agent, model or prompt fails more often than others' },
];

function termReasons(model: RiskModel, reading: Reading, score: Score): Reason[] {
  const added = new Map(score.terms.map(({ column, value }) => [model.vocabulary.terms[column] as number, value]));
  const byView = groupBy(added, ([id]) => viewOf(id));
  return TOPICS.map(({ views, fits, say }) => {
    const adds = sumOf(views, (view) => sumOf(byView.get(view) ?? [], ([, value]) => value));
    if (adds < WORTH_SAYING) return { text: false, adds };
    const terms = views
      .flatMap((view) => reading.terms[view].map((term) => ({ term, adds: added.get(termId(view, term)) ?? 0 })))
      .filter((one) => one.adds > 0 && fits(one.term))
      .sort((a, b) => b.adds - a.adds);
    const strongest = [...new Set(terms.map(({ term }) => term))].slice(0, MOST_QUOTED);
    return { text: strongest.length > 0 && say(strongest), adds };
  });
}

const COUNTED: Readonly<Record<string, string>> = {
  messages: 'messages',
  user_turns: 'turns',
  calls: 'tool calls',
  changes: 'changes',
  errors: 'tool errors',
  user_text: "of the user's words",
  answer_text: "of the agent's words",
};

function measureReasons({ measures, comparison }: Score, { changes }: Reading): Reason[] {
  const named = measures.map((measure, i) => ({ ...measure, name: MEASURES[i]?.name ?? '' }));
  const ofPeers = named.filter(({ name }) => name === 'dissent' || name === 'rivalry');
  const differs =
    changes.length > 0
      ? 'Other runs on a similar request made different changes'
      : 'It changed nothing, where other runs on a similar request did';
  return [
    { text: comparison.dissent > 0.5 && differs, adds: sumOf(ofPeers, ({ adds }) => adds) },
    ...named.map(({ name, value, adds }) => ({
      text: name in COUNTED && `It has ${value > 0 ? 'more' : 'fewer'} ${COUNTED[name]} than most, as failures do`,
      adds,
    })),
  ];
}

/** The strongest first. The signals are left out, since the queue names them for every trace. */
export function reasonsFor(model: RiskModel, reading: Reading, score: Score): string[] {
  const precedent = { text: 'Similar runs are known to have failed', adds: score.precedents };
  return [precedent, ...measureReasons(score, reading), ...termReasons(model, reading, score)]
    .filter(({ adds }) => adds >= WORTH_SAYING)
    .sort((a, b) => b.adds - a.adds)
    .flatMap(({ text }) => text || [])
    .slice(0, MOST_REASONS);
}
