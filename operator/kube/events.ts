import { randomUUID } from 'node:crypto';
import { uniqueName } from '../api/names.js';
import type { KubeClient } from './client.js';
import type { KubeObject, Resource } from './collection.js';

const EVENTS = { apiVersion: 'v1', kind: 'Event', plural: 'events' };
const LONGEST_MESSAGE = 1024;

export interface Notice {
  type: 'Normal' | 'Warning';
  reason: string;
  message: string;
}

interface Event extends KubeObject, Notice {
  involvedObject: object;
  source: { component: string };
  firstTimestamp: string;
  lastTimestamp: string;
  count: number;
}

export async function emitEvent(
  client: KubeClient,
  { apiVersion, kind }: Resource,
  { metadata: { name, namespace, uid } }: KubeObject,
  notice: Notice,
): Promise<void> {
  const now = new Date().toISOString();
  await client.collection<Event>(EVENTS, namespace).create({
    ...notice,
    message: notice.message.slice(0, LONGEST_MESSAGE),
    metadata: { name: uniqueName([name], randomUUID()) },
    involvedObject: { apiVersion, kind, name, namespace, uid },
    source: { component: 'samovar' },
    firstTimestamp: now,
    lastTimestamp: now,
    count: 1,
  });
}

/** Some causes, such as a missing Secret, show nowhere but in a pod's Events. */
export async function lastWarning(client: KubeClient, namespace: string, uid: string) {
  const fieldSelector = `involvedObject.uid=${uid},type=Warning`;
  const events = await client.collection<Event>(EVENTS, namespace).list({ fieldSelector });
  return events.at(-1)?.message;
}
