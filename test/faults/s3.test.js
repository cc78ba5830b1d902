import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { after, before, describe } from 'node:test';
import {
  GetObjectCommand,
  ListMultipartUploadsCommand,
  PutObjectCommand,
} from '@aws-sdk/client-s3';
import { HOST_ADDRESS } from '../cluster/support/kubectl.js';
import { ktr } from '../support/kettle-xml.js';
import { startS3 } from '../support/servers.js';
import { fieldTags } from '../support/text-files.js';
import { startS3Relay } from './support/s3-relay.js';
import { failsWithin, JOB, retried, scenario, succeeded } from './support/scenario.js';

/** Large enough for an upload in three parts. */
const CONTENT = Array.from({ length: 200_000 }, (_, id) => `${id},${'x'.repeat(90)}\n`).join('');
const OLD_CONTENT = 'old\n';
let s3;

before(async () => {
  s3 = await startS3({ host: HOST_ADDRESS });
});

after(() => s3?.stop());

function upload(Key, Body) {
  return s3.client.send(new PutObjectCommand({ Bucket: s3.bucket, Key, Body }));
}

async function submitCopy(space, t, fault) {
  const relay = Object.assign(await startS3Relay(t, s3), { fault });
  await upload(`${space.name}/in.csv`, CONTENT);
  await upload(`${space.name}/out.csv`, OLD_CONTENT);
  const folder = `s3://${s3.bucket}/${space.name}`;
  const style = { separator: ',', header: false, fields: fieldTags('id:Integer:0', 'text') };
  const file = { name: `${folder}/out`, extention: 'csv' };
  const steps = [
    { name: 'Read', type: 'CsvInput', filename: `${folder}/in.csv`, ...style },
    { name: 'Write', type: 'TextFileOutput', format: 'UNIX', file, ...style },
  ];
  await space.secret('bucket', relay.env);
  await space.submit(JOB, {
    source: { inline: { 'copy.ktr': ktr({ steps }) } },
    file: 'copy.ktr',
    podTemplate: { envFrom: [{ secretRef: { name: 'bucket' } }] },
  });
  await space.statusWhen(JOB, (status) => status.entries);
  return relay;
}

async function assertTargetIs(space, expected) {
  const summary = (text) => [text.split('\n').length, createHash('md5').update(text).digest('hex')];
  const { bucket: Bucket, client } = s3;
  const { Body } = await client.send(
    new GetObjectCommand({ Bucket, Key: `${space.name}/out.csv` }),
  );
  assert.deepEqual(summary(await Body.transformToString()), summary(expected));
  const { Uploads = [] } = await client.send(new ListMultipartUploadsCommand({ Bucket }));
  assert.deepEqual(
    Uploads.filter(({ Key }) => Key.includes(space.name)),
    [],
  );
}

const isDownload = ({ method, url }) => method === 'GET' && url.includes('in.csv');
const isSecondPart = ({ url }) => /partNumber=2\b/.test(url);

/** Gives each fault once, in order, to the requests that match. */
function inTurn(matches, faults) {
  return (request) => (matches(request) ? faults.shift() : undefined);
}

describe('S3', { concurrency: 3 }, () => {
  for (const [title, matches, faults] of [
    ['a download that is cut twice goes on', isDownload, [503, 'cut', 'cut']],
    ['a download that goes silent goes on', isDownload, ['stall']],
    ['a part that is refused twice is sent again', isSecondPart, [500, 503]],
  ]) {
    scenario(title, {}, async (space, t) => {
      await submitCopy(space, t, inTurn(matches, faults));
      await succeeded(space);
      assert.deepEqual(faults, []);
      await assertTargetIs(space, CONTENT);
    });
  }

  for (const [title, step, fault] of [
    ['a download that cannot go on', 'Read', inTurn(isDownload, ['cut', 500, 500, 500])],
    [
      'a part that is always refused',
      'Write',
      (request) => (isSecondPart(request) ? 500 : undefined),
    ],
  ]) {
    scenario(`${title} fails the step, and leaves the old object`, {}, async (space, t) => {
      const relay = await submitCopy(space, t, fault);
      const failure = await failsWithin(30, { space, t }, 'EntryFailed', /\.csv.*out of order/);
      assert.equal(failure.step, step);
      await assertTargetIs(space, OLD_CONTENT);
      relay.fault = () => undefined;
      await retried(space);
      await assertTargetIs(space, CONTENT);
    });
  }
});
