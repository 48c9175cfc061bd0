// What a language's word lists must hold. `phrases/automaton.ts` explains how an entry is written.

export type Phrases = readonly string[];

export interface UserWords {
  /** The agent got something wrong. The user's own mistake, or a shop's, is no correction. */
  readonly corrects: Phrases;
  /** A correction if it follows a statement. After a question, it may be no more than the reply. */
  readonly contradicts: Phrases;
  /** What the agent suggested did not help. */
  readonly stillBroken: Phrases;
  readonly saidBefore: Phrases;
  readonly givesUp: Phrases;
  /** Anger that can only be meant for the agent. */
  readonly insults: Phrases;
  /** Anger that could also be about whatever brought the user here. */
  readonly annoyed: Phrases;
  readonly wantsPerson: Phrases;
  /** Doubt, pressure and disappointment, which sound runs have too. */
  readonly pushesBack: Phrases;
  /** Something is as it was before. */
  readonly persists: Phrases;
  readonly pleased: Phrases;
  readonly changesMind: Phrases;
  readonly agrees: Phrases;
  readonly declines: Phrases;
  /** After these, it is right for a request or an answer to come twice. */
  readonly wantsAgain: Phrases;
  /** The user hands over someone else's text to work on. */
  readonly quotes: Phrases;
  /** Cancels any phrase above that it overlaps. */
  readonly lookAlikes: Phrases;
}

export interface AgentWords {
  readonly claimsSuccess: Phrases;
  /** The agent owns up that something failed, or that it does not know. */
  readonly admits: Phrases;
  /** The agent owns up to a mistake of its own. An apology for the company's is none. */
  readonly concedes: Phrases;
  /** Something is meant to follow. */
  readonly announces: Phrases;
  readonly asksToConfirm: Phrases;
  /** Said again and again in sound runs. */
  readonly courtesies: Phrases;
}

export interface RefusalWords {
  /** A refusal whatever follows. */
  readonly declines: Phrases;
  /** The agent says that it cannot or will not. That is a refusal, unless the verb is a harmless one. */
  readonly cannot: Phrases;
  /** Not finding an order, or not being able to wait, is no refusal. */
  readonly harmless: Phrases;
  /** Words that may stand between `cannot` and its verb. */
  readonly fillers: string;
  /** The verb comes anywhere in the rest of the clause. */
  readonly verbComesLast?: true;
  /** What is refused when the agent turns down the whole request. */
  readonly help: Phrases;
  /** The agent goes on to help in another way. */
  readonly offers: Phrases;
}

export interface ResultWords {
  /** An error if the result starts with it. */
  readonly opensError: Phrases;
  /** An error anywhere in a short result. */
  readonly error: Phrases;
  readonly nothingFound: Phrases;
  readonly pending: Phrases;
}

/** What a call can do to the world. Each value lists the starts of words, so that it fits every inflection. */
export interface ChangeStems {
  readonly remove: string;
  readonly pay: string;
  readonly create: string;
  readonly modify: string;
  readonly send: string;
}

/** Single words, with `/` between them. */
export interface Vocabulary {
  /** From zero to ten, in order. */
  readonly numbers: string;
  /** They add nothing to a request. */
  readonly fillers: string;
  /** No sentence ends with one of these. */
  readonly dangling: string;
  /** Names of the field that holds an error. */
  readonly errorFields: string;
  /** Names of the field that is false after an error. */
  readonly successFields: string;
  /** Values of a status. */
  readonly failed: string;
  /** Endings of the name of an argument that identifies something. */
  readonly identifiers: string;
  /** In the name of a tool that searches, that only reads, or that hands over to a person. */
  readonly searches: string;
  readonly reads: string;
  readonly handsOver: string;
}

export interface Language {
  readonly negations: Phrases;
  readonly conditions: Phrases;
  readonly user: UserWords;
  readonly agent: AgentWords;
  readonly refusal: RefusalWords;
  readonly result: ResultWords;
  readonly prompt: {
    readonly demandsConfirmation: Phrases;
    /** The demand covers every kind of change. */
    readonly anyChange: Phrases;
    readonly lookAlikes: Phrases;
  };
  readonly changes: ChangeStems;
  readonly vocabulary: Vocabulary;
}

/** Every stem with every ending, as the choices for one word. */
export function inflected(stems: string, endings: string): string {
  return stems
    .split('/')
    .flatMap((stem) => endings.split('/').map((ending) => stem + ending))
    .join('/');
}
