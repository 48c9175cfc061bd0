import type { Command } from 'commander';

interface CommandEntry {
  readonly name: string;
  readonly summary: string;
  /** Only the command that was asked for is loaded, which keeps `--help` quick. */
  load(): Promise<{ define(command: Command): void }>;
}

export const COMMANDS: readonly CommandEntry[] = [
  { name: 'demo', summary: 'run the pipeline on made-up traces', load: () => import('./commands/demo.ts') },
  { name: 'ingest', summary: 'sample, filter and store traces', load: () => import('./commands/ingest.ts') },
  { name: 'serve', summary: 'take traces from live agents', load: () => import('./commands/serve.ts') },
  { name: 'replay', summary: "run the archive again, under today's rules", load: () => import('./commands/replay.ts') },
  { name: 'sql', summary: 'query the store, read-only', load: () => import('./commands/sql.ts') },
  { name: 'export', summary: 'write candidates to a file', load: () => import('./commands/export.ts') },
  {
    name: 'privacy',
    summary: 'preview, audit and review the privacy filter',
    load: () => import('./commands/privacy.ts'),
  },
  { name: 'rejected', summary: 'list and retry rejected records', load: () => import('./commands/rejected.ts') },
  { name: 'setup', summary: "make a cluster's topics, tables and keys", load: () => import('./commands/setup.ts') },
  { name: 'service', summary: 'run one stage on Kafka', load: () => import('./commands/service.ts') },
  {
    name: 'clusters',
    summary: 'list the requests that users repeat most',
    load: () => import('./commands/clusters.ts'),
  },
  {
    name: 'discover',
    summary: 'group candidates into topics and patterns',
    load: () => import('./commands/discover.ts'),
  },
  {
    name: 'contamination',
    summary: 'find cases that leaked into prompts or documents',
    load: () => import('./commands/contamination.ts'),
  },
  { name: 'patterns', summary: 'rank the ways in which the agent fails', load: () => import('./commands/patterns.ts') },
  {
    name: 'judge',
    summary: "judge production with a model, or check a run's judge",
    load: () => import('./commands/judge.ts'),
  },
  { name: 'review', summary: 'label candidates, or draw a random batch', load: () => import('./commands/review.ts') },
  { name: 'learn', summary: 'rank candidates by what is known to fail', load: () => import('./commands/learn.ts') },
  { name: 'case', summary: 'cut, check and keep evaluation cases', load: () => import('./commands/case.ts') },
  { name: 'dataset', summary: 'freeze, compare and export versions', load: () => import('./commands/dataset.ts') },
  { name: 'run', summary: 'replay cases against an agent, as a gate', load: () => import('./commands/run.ts') },
  { name: 'runs', summary: 'list stored runs, or show one', load: () => import('./commands/runs.ts') },
  { name: 'compare', summary: 'say what changed between two runs', load: () => import('./commands/compare.ts') },
  { name: 'health', summary: 'check that the set still fits production', load: () => import('./commands/health.ts') },
  { name: 'mcp', summary: 'serve a coding agent over standard input', load: () => import('./commands/mcp.ts') },
  { name: 'forget', summary: 'erase a person or a trace everywhere', load: () => import('./commands/forget.ts') },
  { name: 'backup', summary: 'write the store to a file', load: () => import('./commands/backup.ts') },
  { name: 'restore', summary: 'read a backup into the store', load: () => import('./commands/restore.ts') },
];
