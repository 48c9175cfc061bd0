import { trace, words } from './traces.ts';

const [DAYS, A_DAY] = [12, 20];
export const CHANGE_DAY = 8;

/** The user asks, a tool answers, and the agent ends the conversation. */
function withTool(id, said, tool, result, fields) {
  const call = { id: 'c', type: 'function', function: { name: tool, arguments: '{}' } };
  const messages = [
    { role: 'user', content: 'Hello.' },
    { role: 'assistant', content: 'How can I help?' },
    { role: 'user', content: `${said} ${words(id, 8)}` },
    { role: 'assistant', content: null, tool_calls: [call] },
    { role: 'tool', tool_call_id: 'c', name: tool, content: result },
    { role: 'assistant', content: 'That is all I can do.' },
    { role: 'user', content: 'Bye.' },
    { role: 'assistant', content: 'Goodbye.' },
  ];
  return trace(id, { ...fields, messages });
}

/**
 * Twelve days of March 2024, with 20 traces each. Two a day fail to track a parcel. From the ninth day, prompt v8
 * replaces v7, and six a day fail to refund. The rest succeed. Ids are `KIND-DAY-NUMBER`, and count from 0.
 */
export function storyTraces() {
  return Array.from({ length: DAYS * A_DAY }, (_, index) => {
    const [day, number] = [Math.floor(index / A_DAY), index % A_DAY];
    const fields = {
      timestamp: new Date(Date.UTC(2024, 2, 1 + day, number)).toISOString(),
      model: 'small',
      prompt_version: day < CHANGE_DAY ? 'v7' : 'v8',
      topic: number % 2 === 0 ? 'refunds' : 'delivery',
    };
    const id = (kind) => `${kind}-${day}-${number}`;
    if (number === 1 || number === 3) {
      const failed = { ...fields, outcome: 'failure', session_id: `parcel-${day}` };
      return withTool(id('track'), 'Where is my parcel?', 'track_parcel', 'Error: the carrier timed out', failed);
    }
    if (day >= CHANGE_DAY && number % 2 === 0 && number < 12) {
      const failed = { ...fields, outcome: 'failure' };
      return withTool(id('refund'), 'I want my money back.', 'issue_refund', 'Error: the currency is missing', failed);
    }
    return trace(id('fine'), fields);
  });
}
