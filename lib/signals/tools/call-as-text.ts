import { CODE } from '../../formats/answers/reasoning.ts';
import { endsOf } from '../phrases/words.ts';
import type { Answer, Run, Sighting } from '../run.ts';
import { definedTools } from './definitions.ts';

/** The markers of Hermes and Qwen, Llama, Mistral, DeepSeek, Harmony, Kimi, Granite, Gemma and ReAct. */
const MARKER =
  /<\/?(?:\w+:)?(?:tool_?(?:calls?|use|code)|function(?:_?calls?)?|invoke)[ =>]|\[TOOL_(?:CALLS|REQUEST)\]|<[|｜](?:python_tag|tool[_▁]call)|to=functions\.|^Action Input:|^functions\.\w+|^(?:calling|call) (?:tool|function):? \w+ ?[({]/im;
const JSON_CALL =
  /\{\s*"(?:name|tool|tool_name|function|action|recipient_name)": ?"[\w.-]+",\s*"(?:arguments|parameters|args|params|input|action_input|tool_input)":|\{\s*"(?:tool_calls|function_call)":/;
/** The whole of a line, as in `get_weather(city="Rome")` or `[get_weather(city="Rome")]`. */
const WRITTEN_CALL = /^[[`]?(?:print\()?([\w.]{3,80}) ?(?:\((?:\w+ ?=|\{|\)|["'])|\{").*[)}][\]`]?$/m;
const ANY_CODE = new RegExp(CODE, 'g');
/** The user wants to see a call, or code. */
const ASKS_FOR_CODE = /json|example|format|schema|payload|code|script|function|python|syntax|\bapi\b|tool.call/i;
const READ_LENGTH = 500;

function isCall(run: Run, { text: whole, turn }: Answer, isTool: (name: string) => boolean): boolean {
  // Each form holds one of these, and most answers hold none.
  const mayBeCall = whole.includes('{') || whole.includes('<') || whole.includes('=') || whole.includes('Input:');
  if (!mayBeCall && !(whole.includes('_') && /[)\]`]$/.test(whole.slice(-1)))) return false;
  const text = endsOf(whole, READ_LENGTH);
  if (MARKER.test(text) && MARKER.test(text.replace(ANY_CODE, ''))) return true;
  const name = WRITTEN_CALL.exec(text)?.[1];
  const isFenced = text.includes('```tool_');
  if (!name && !isFenced && !JSON_CALL.test(text)) return false;
  const request = run.texts[run.requests[turn - 1]?.message ?? -1] ?? '';
  if (ASKS_FOR_CODE.test(request.slice(0, READ_LENGTH))) return false;
  const isWholeAnswer = name?.includes('_') && !text.trim().includes('\n');
  return !name || isFenced || isWholeAnswer || isTool(name.replace(/^.*\./, ''));
}

/** Some agents are built to write their calls as text. Then a result follows, or the prompt lays down the form. */
function wasMeant({ trace, texts, requests }: Run, { message, turn }: Answer): boolean {
  const next = trace.messages[message + 1];
  if (next) return next.role !== 'assistant' && requests[turn]?.message !== message + 1;
  return trace.messages[0]?.role !== 'assistant' && /Action Input|"action_input"/.test(texts[0] ?? '');
}

export function callAsText(run: Run): Sighting[] {
  let tools: ReadonlyMap<string, unknown> | undefined;
  const isTool = (name: string): boolean => {
    tools ??= definedTools(run.trace);
    return tools.has(name);
  };
  const answer = run.answers.find((candidate) => isCall(run, candidate, isTool) && !wasMeant(run, candidate));
  return answer ? [{ message: answer.message, isPlain: true }] : [];
}
