import type { Command } from 'commander';

export const CLUSTER_VERBS: ((program: Command) => void)[] = [];
