// The support agent of a made-up meal-kit service, with the bug that docs/tutorial.md finds and fixes.
// Keyword rules take the place of a model, so it needs no API key and no network.
import type { Agent } from 'goldpan';

/** Tells Goldpan that every tool call goes through `callTool`, so that none reaches a real system. */
export const usesGoldpanMocks = true;

function intentOf(request: string): 'cancel' | 'skip' | 'track' | 'other' {
  if (/cancel/i.test(request)) return 'cancel';
  if (/skip|next week/i.test(request)) return 'skip';
  if (/where|when|track/i.test(request)) return 'track';
  return 'other';
}

const agent: Agent = async ({ messages }, { callTool }) => {
  switch (intentOf(String(messages.at(-1)?.content))) {
    case 'cancel':
      await callTool('cancel_subscription', {});
      return 'Your subscription is cancelled. We are sorry to see you go.';
    case 'skip':
      await callTool('skip_delivery', { week: 'next' });
      return 'I have skipped that box. Your deliveries carry on the week after.';
    case 'track': {
      const { due } = (await callTool('track_delivery', {})) as { due: string };
      return `Your box is due ${due}.`;
    }
    case 'other':
      return 'I will pass this to a colleague, who will reply within a day.';
  }
};

export default agent;
