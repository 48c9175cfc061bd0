// Turns phrases into a machine that takes one step for each word, however many phrases there are.
//
// In an entry, `a/b` is either word, and `[a/b]` may be left out. `*` stands for up to three words of the same clause,
// and `…` for up to eight. `.` is the start or the end of a clause. Letter case and accents are ignored.
import { BREAK, isBreak, QUESTION, toWord } from './words.ts';

/** A place within the entries that start alike. */
interface Node<Label> {
  readonly id: number;
  readonly byStep: Map<string, Node<Label>>;
  /** The words that lead to it. Undefined within a gap, where any word does. */
  readonly words: ReadonlySet<number> | undefined;
  /** It is also reached without a word. */
  readonly isOptional: boolean;
  readonly labels: Label[];
}

/** Every place that the words so far can have led to. */
interface State<Label> {
  /** Of the entries that end here. */
  readonly labels: readonly Label[];
  readonly ahead: readonly Node<Label>[];
  readonly next: Map<number, number>;
}

/** The state in which no entry goes on. */
export const DEAD_END = 0;
export const START = 2;

/** A state's number is twice its index, plus one if an entry ends there. Most have none, and are then never looked up. */
export const endsEntry = (state: number): boolean => (state & 1) === 1;

const GAPS: Record<string, number> = { '*': 3, '…': 8 };
const ANY_WORD = '[*]';
/** Stands for every word that no entry holds. */
const OTHER_WORD = 4;
/** Past so many states, the machine starts afresh, so that no input can make it grow for ever. */
const MAX_STATES = 20_000;
const RECENT_STEPS = 1 << 15;

function wordsOfStep(step: string): Set<number> {
  const choices = step.replace(/^\[|\]$/g, '').split('/');
  return new Set(
    choices.flatMap((choice) => {
      if (choice === '.') return [BREAK, QUESTION];
      // People leave these apostrophes out, and the result is no other word.
      return /n't$|^i'[mv]/.test(choice) ? [toWord(choice), toWord(choice.replace("'", ''))] : [toWord(choice)];
    }),
  );
}

/** States are numbers, and each is worked out when it is first reached. */
export class Automaton<Label> {
  #nodes = 0;
  readonly #root = this.#newNode(undefined, false);
  readonly #wordsByStep = new Map<string, Set<number>>();
  readonly #vocabulary = new Set([BREAK, QUESTION]);
  readonly #stateByPlaces = new Map<string, number>();
  #states: State<Label>[] = [];
  /** A state, a word and the next state, in the slot that the first two give. It is far quicker than a Map. */
  readonly #recent = new Int32Array(3 * RECENT_STEPS);

  /** Every entry must be added before the machine is started. */
  add(entry: string, label: Label): void {
    const steps = entry.split(' ').flatMap((step) => Array<string>(GAPS[step] ?? 1).fill(GAPS[step] ? ANY_WORD : step));
    steps.reduce((node, step) => this.#after(node, step), this.#root).labels.push(label);
  }

  /** To be called before each text. */
  prepare(): void {
    if (this.#states.length > 0 && this.#states.length < MAX_STATES) return;
    this.#states = [];
    this.#stateByPlaces.clear();
    this.#recent.fill(DEAD_END);
    this.#stateOf([]);
    this.#stateOf([this.#root]);
  }

  labelsAt(state: number): readonly Label[] {
    return (this.#states[state >> 1] as State<Label>).labels;
  }

  step(state: number, word: number): number {
    const recent = this.#recent;
    const slot = 3 * (((word >>> 2) + word + state * 613) & (RECENT_STEPS - 1));
    if (recent[slot] !== state || recent[slot + 1] !== word) {
      recent[slot] = state;
      recent[slot + 1] = word;
      recent[slot + 2] = this.#next(
        this.#states[state >> 1] as State<Label>,
        this.#vocabulary.has(word) ? word : OTHER_WORD,
      );
    }
    return recent[slot + 2] as number;
  }

  #next({ ahead, next }: State<Label>, word: number): number {
    const state = next.get(word) ?? this.#stateOf(ahead.filter(({ words }) => words?.has(word) ?? !isBreak(word)));
    next.set(word, state);
    return state;
  }

  #newNode(words: Set<number> | undefined, isOptional: boolean): Node<Label> {
    return { id: this.#nodes++, byStep: new Map(), words, isOptional, labels: [] };
  }

  #after(from: Node<Label>, step: string): Node<Label> {
    if (step !== ANY_WORD && !this.#wordsByStep.has(step)) {
      const words = wordsOfStep(step);
      this.#wordsByStep.set(step, words);
      for (const word of words) this.#vocabulary.add(word);
    }
    const node = from.byStep.get(step) ?? this.#newNode(this.#wordsByStep.get(step), step.startsWith('['));
    from.byStep.set(step, node);
    return node;
  }

  #stateOf(reached: readonly Node<Label>[]): number {
    const nodes = new Set(reached);
    for (const node of nodes) {
      for (const child of node.byStep.values()) if (child.isOptional) nodes.add(child);
    }
    const places = [...nodes].sort((a, b) => a.id - b.id);
    const key = places.map(({ id }) => id).join();
    const known = this.#stateByPlaces.get(key);
    if (known !== undefined) return known;
    const labels = [...new Set(places.flatMap((place) => place.labels))];
    const ahead = places.flatMap(({ byStep }) => [...byStep.values()]);
    const state = 2 * this.#states.length + Number(labels.length > 0);
    this.#states.push({ labels, ahead, next: new Map() });
    this.#stateByPlaces.set(key, state);
    return state;
  }
}
