import type { KubeObject } from './collection.js';

/** The operator may create them, and nothing else. */
export const SECRETS = { apiVersion: 'v1', kind: 'Secret', plural: 'secrets' };

export interface Secret extends KubeObject {
  immutable: boolean;
  stringData: Record<string, string>;
}
