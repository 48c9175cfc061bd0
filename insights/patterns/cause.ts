// Picks, from all that went wrong in one trace, what best explains the rest.
import { textOf } from '../../lib/domain/conversation.ts';
import type { Message, TraceRecord } from '../../lib/domain/trace.ts';
import { type Finding, findSignals } from '../../lib/signals/signals.ts';
import type { Cause } from '../../lib/store/patterns/members.ts';
import { errorText } from './error-text.ts';

/** The signal of a trace that ended in an error of its own. */
export const CRASH = 'crash';

const LONGEST_COMPLAINT = 200;

const CHANGES =
  /(?:^|[\s_.:/-])(?:add|apply|approve|assign|book|cancel|charge|close|create|delete|deploy|disable|edit|enable|exchange|insert|issue|merge|modify|move|pay|place|post|refund|remove|reschedule|reset|resume|return|schedule|send|set|submit|suspend|transfer|update|upload|write)(?:$|[\s_.:/-])/;
const ONLY_READS = /^(?:get|list|find|search|read|fetch|look|check|query|show|calculate)|human/;

function changesSomething(tool: string): boolean {
  const words = tool.replace(/(?<=[a-z])(?=[A-Z])/g, '_').toLowerCase();
  return CHANGES.test(words) && !ONLY_READS.test(words);
}

/** The tool behind each result, by the result's index. Call ids may repeat or be missing, so order decides too. */
function toolsOfResults(messages: readonly Message[]): Map<number, string> {
  const tools = new Map<number, string>();
  let open: NonNullable<Message['tool_calls']> = [];
  for (const [index, { role, name, tool_call_id, tool_calls }] of messages.entries()) {
    if (tool_calls?.length) open = [...tool_calls];
    if (role !== 'tool') continue;
    const [call] = open.splice(
      Math.max(
        0,
        open.findIndex(({ id }) => id === tool_call_id),
      ),
      1,
    );
    tools.set(index, name ?? call?.function?.name ?? '');
  }
  return tools;
}

/**
 * Tool errors, by whether the same tool worked later. Of a row of errors the first counts, since the others may follow
 * from it. Of several rows the last counts, since the agent got past the others.
 */
function toolErrors(findings: readonly Finding[], tools: ReadonlyMap<number, string>) {
  const errors = new Map(findings.filter(({ signal }) => signal === 'tool_error').map((one) => [one.message, one]));
  const worked = new Set<string>();
  let [lasting, overcome]: (Finding | undefined)[] = [];
  let isPastLastRow = false;
  for (const [index, tool] of [...tools].reverse()) {
    const error = errors.get(index);
    if (!error) {
      worked.add(tool);
      isPastLastRow = lasting !== undefined;
    } else if (worked.has(tool)) overcome ??= error;
    else if (!isPastLastRow) lasting = error;
  }
  return { lasting, overcome };
}

export function causeOf(trace: TraceRecord): Cause {
  const { messages, error, feedback = [] } = trace;
  const findings = findSignals(trace);
  const tools = toolsOfResults(messages);
  const [changedAt, changing_tool = ''] = [...tools].findLast(([, tool]) => changesSomething(tool)) ?? [];
  const complaint = feedback.find(({ rating, comment }) => rating === 'negative' && comment)?.comment ?? '';
  const unexplained: Cause = {
    signal: '',
    is_symptom: false,
    tool: '',
    error: '',
    message: changedAt ?? messages.findLastIndex(({ role }) => role === 'assistant'),
    changing_tool,
    complaint: complaint.replace(/\s+/g, ' ').slice(0, LONGEST_COMPLAINT),
  };

  const { lasting, overcome } = toolErrors(findings, tools);
  if (error && !lasting) {
    const said = [error.type, error.message].filter((part) => typeof part === 'string' && part !== '');
    return { ...unexplained, signal: CRASH, error: errorText(said.join(': ')), message: messages.length - 1 };
  }
  const isSymptom = ({ message }: Finding): boolean => messages[message]?.role === 'user';
  const fault = findings.find((one) => one.signal !== 'tool_error' && !isSymptom(one));
  const finding = lasting ?? fault ?? overcome ?? findings[0];
  if (!finding) return unexplained;
  const { signal, message, tool = tools.get(message) ?? '' } = finding;
  const text = signal === 'tool_error' ? errorText(textOf(messages[message] as Message)) : '';
  return { ...unexplained, signal, is_symptom: isSymptom(finding), tool, error: text, message };
}
