// Ready rubrics. A score is stored with a hash of its rubric's text, so a change here makes a new rubric version.

const READY = new Map([
  [
    'faithfulness',
    `Every factual claim of the agent is supported by the documents, the tool results, the system prompt or what the
    user said. Score 1 if all are, and 0 if any claim that matters is contradicted or made up, such as a figure, a
    date, a rule, or an action that no tool call shows. Saying that it does not know is faithful. Do not grade whether
    the answer is helpful, and do not use your own knowledge.`,
  ],
  [
    'relevance',
    `The agent addresses what the user asked. Score 1 if it takes up every part of the request, or asks a question that
    it needs answered first. Score 0.5 if it ignores a part or buries the answer in unrelated matter, and 0 if it
    answers another question or says nothing of substance. Do not grade whether the answer is true.`,
  ],
  [
    'task_completion',
    `The agent got done what the user wanted, within the rules of its system prompt. An action counts only if a tool
    call shows that it succeeded, not because the agent says so. Declining what the rules forbid counts as done, and so
    does asking for a confirmation or a fact that the agent must have first. Score 1 if all of it is done, 0.5 if a
    part is, and 0 if none is or the agent did something that the user did not want.`,
  ],
]);

/** The text of a ready rubric, or else the team's own words. */
export function rubricText(rubric: string): string {
  return READY.get(rubric.toLowerCase().replace(/[ -]/g, '_'))?.replace(/\s+/g, ' ') ?? rubric;
}
