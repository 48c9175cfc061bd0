import { useEffect, useRef, useState } from 'react';
import { useLocation } from 'react-router';
import { tryJson } from '../../../lib/domain/json.ts';
import type { Message } from '../../../lib/domain/trace.ts';
import { type Output, send } from '../api.ts';
import { BLANK_FORM, type CaseForm } from '../builder/form.ts';

const SAVE_DELAY_MS = 500;

export interface Draft extends CaseForm {
  readonly turn: number;
}

export interface DraftState {
  readonly draft: Draft;
  readonly note: '' | 'Draft saved' | 'Draft kept in this tab only';
  update(changes: Partial<Draft>): void;
  /** Resolves once no save is due or under way, so that none can bring the draft back after a label. */
  flush(): Promise<unknown>;
  clear(): void;
}

/** What a link to the Review page can suggest. The reviewer's own draft comes before it. */
export interface CaseStart {
  readonly failure_mode?: string;
  /** The index of the message that shows the failure. */
  readonly failing?: number | undefined;
}

export const useCaseStart = (): CaseStart => useLocation().state ?? {};

/** The turn that an agent's or a tool's message belongs to. For a user's, it is the turn that they react to. */
const turnBefore = (messages: readonly Message[], index: number): number =>
  messages.slice(0, Math.max(0, index)).filter(({ role }) => role === 'user').length;

/**
 * The server keeps the draft, filtered and within reach of erasure. The tab holds it only until the server has it,
 * which covers a reload in mid-word.
 */
export function useDraft(item: Output<'candidate'>): DraftState {
  const { trace_key: id, draft: stored, suggested_turn: turn, trace } = item;
  const slot = `goldpan.draft.${id}`;
  const { failure_mode = '', failing = 0 } = useCaseStart();
  const [draft, setDraft] = useState<Draft>(() => {
    const kept = tryJson(sessionStorage.getItem(slot) ?? '') ?? stored?.content;
    return {
      ...BLANK_FORM,
      failure_mode,
      turn: turnBefore(trace.messages, failing) || turn,
      ...(kept as Partial<Draft>),
    };
  });
  const [note, setNote] = useState<DraftState['note']>(stored && !sessionStorage.getItem(slot) ? 'Draft saved' : '');
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const saving = useRef<Promise<void>>(Promise.resolve());

  // A value that was just flagged has gone from the server's copy, and must go from the form too.
  const [seenTrace, setSeenTrace] = useState(trace);
  if (seenTrace !== trace) {
    setSeenTrace(trace);
    if (!sessionStorage.getItem(slot)) setDraft({ ...draft, ...(stored?.content as Partial<Draft>) });
  }

  async function upload(): Promise<void> {
    const text = sessionStorage.getItem(slot);
    if (text === null) return;
    await send('candidate/draft', { id, content: JSON.parse(text) });
    if (sessionStorage.getItem(slot) !== text) return;
    sessionStorage.removeItem(slot);
    setNote('Draft saved');
  }

  function flush(): Promise<void> {
    clearTimeout(timer.current);
    saving.current = saving.current.then(upload).catch(() => setNote('Draft kept in this tab only'));
    return saving.current;
  }

  // Uploads a draft that a reload left in the tab.
  useEffect(() => void flush(), []);

  return {
    draft,
    note,
    flush,
    update(changes) {
      const changed = { ...draft, ...changes };
      setDraft(changed);
      setNote('');
      sessionStorage.setItem(slot, JSON.stringify(changed));
      clearTimeout(timer.current);
      timer.current = setTimeout(flush, SAVE_DELAY_MS);
    },
    clear() {
      sessionStorage.removeItem(slot);
      setDraft({ ...BLANK_FORM, turn: draft.turn });
      setNote('');
    },
  };
}
