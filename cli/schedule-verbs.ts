import type { Command } from 'commander';

export const SCHEDULE_VERBS: ((program: Command) => void)[] = [];
