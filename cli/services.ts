import type { Service } from '../pipeline/cluster/service.ts';

/** What `goldpan service` can run, in the order that a trace passes. */
export const SERVICES: Readonly<Record<string, () => Promise<{ service: Service }>>> = {
  gateway: () => import('../pipeline/cluster/services/gateway.ts'),
  assembler: () => import('../pipeline/cluster/services/assembler.ts'),
  sampler: () => import('../pipeline/cluster/services/sampler.ts'),
  privacy: () => import('../pipeline/cluster/services/privacy.ts'),
  dedup: () => import('../pipeline/cluster/services/dedup.ts'),
  contamination: () => import('../pipeline/cluster/services/contamination.ts'),
  sink: () => import('../pipeline/cluster/services/sink.ts'),
  results: () => import('../pipeline/cluster/services/results.ts'),
  web: () => import('./web-service.ts'),
};
