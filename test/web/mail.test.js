import assert from 'node:assert/strict';
import net from 'node:net';
import path from 'node:path';
import { test } from 'node:test';
import { encryptPassword } from '../../dist/runner/kettle/passwords.js';
import { call, runKjb } from '../support/jobs.js';
import { grid, kjb, ktr } from '../support/kettle-xml.js';
import { folderWith, runKtr, samovar } from '../support/run.js';
import { HERE } from '../support/text-files.js';
import { certificate, HOST, listen, PASSWORD, startSmtp, USER } from './servers.js';

function mail(port, tags) {
  const addresses = { replyto: 'etl@a.test', destination: 'ops@a.test' };
  return { name: 'Mail', type: 'MAIL', server: HOST, port, ...addresses, ...tags };
}

const login = (password) => ({ use_auth: true, auth_user: USER, auth_password: password });
const namesOf = ({ attachments }) => attachments.map(({ filename }) => filename);
const textOf = ({ content }) => Buffer.from(content).toString();
const headerOf = ({ headers }, name) => headers.find(({ key }) => key === name)?.value;

test('MAIL sends its addresses, priority, login and report', async (t) => {
  const { port, messages } = await startSmtp(t);
  const entry = mail(port, {
    ...login('${SECRET}'),
    replytoname: 'Lader, Nächtlich',
    destination: 'a@a.test  b@a.test',
    destinationCc: 'c@a.test',
    destinationBCc: 'hidden@a.test',
    replyToAddresses: 'help@a.test',
    subject: 'Größe ${Internal.Job.Name}',
    comment: 'Done €',
    include_date: true,
    contact_person: 'Operations',
    use_Priority: true,
    priority: 'low',
    importance: 'high',
  });
  const parameters = { parameter: { name: 'SECRET', default_value: encryptPassword(PASSWORD) } };
  const { failure } = await runKjb(
    { entries: [entry], parameters },
    { options: { pinnedClock: 0 } },
  );
  assert.equal(failure, undefined);
  const [message] = messages;
  assert.deepEqual(message.recipients, ['a@a.test', 'b@a.test', 'c@a.test', 'hidden@a.test']);
  assert.deepEqual(message.from, { name: 'Lader, Nächtlich', address: 'etl@a.test' });
  assert.deepEqual([message.subject, message.user], ['Größe test', USER]);
  assert.deepEqual(
    ['x-priority', 'importance', 'bcc', 'reply-to'].map((name) => headerOf(message, name)),
    ['3', 'high', undefined, 'help@a.test'],
  );
  assert.match(message.text, /^Done €\n\nJob:\n-----\nJobName {4}: test\n/);
  assert.match(message.text, /Message date: 1970\/01\/01 00:00:00.000\n/);
  assert.match(message.text, /Result +: true\n\nContact information[^]*: Operations\n/);
});

test("MAIL attaches a failed entry's log file and the result files of the chosen types", async (t) => {
  const { port, messages } = await startSmtp(t);
  const attach = (name, filetype, tags) =>
    mail(port, { name, include_files: true, filetypes: { filetype }, ...tags });
  const entries = [
    { name: 'Add', type: 'ADD_RESULT_FILENAMES', fields: { field: { name: `${HERE}/data.csv` } } },
    call('load.ktr', { set_logfile: true, logfile: `${HERE}/load`, logext: 'log' }),
    attach('Log', 'LOG'),
    attach('Zip', ['LOG', 'GENERAL'], { zip_files: true, zip_name: 'all.zip' }),
  ];
  const hops = [
    ['START', 'Add'],
    ['Add', 'load.ktr'],
    ['load.ktr', 'Log', 'failure'],
    ['Log', 'Zip'],
  ];
  const abort = { name: 'Stop', type: 'Abort', message: 'the rows are bad' };
  const load = ktr({ steps: [grid('Rows', ['id'], [['1']]), abort] });
  await runKjb({ entries, hops }, { files: { 'load.ktr': load, 'data.csv': 'a,b' } });
  assert.deepEqual(messages.map(namesOf), [['load.log'], ['all.zip']]);
  assert.match(textOf(messages[0].attachments[0]), /the rows are bad/);
  assert.match(messages[0].text, /Result +: false/);
  assert.match(textOf(messages[1].attachments[0]), /^PK[^]*data\.csv[^]*load\.log/);
});

test('in HTML only the comment is markup, and the images that it shows go along', async (t) => {
  const { port, messages } = await startSmtp(t);
  const image = (id) => ({ image_name: `${HERE}/logo.png`, content_id: id });
  const entry = mail(port, {
    name: 'A <b> name',
    use_HTML: true,
    comment: '<img src="cid:logo">',
    embeddedimages: { embeddedimage: [image('logo'), image('unused')] },
  });
  await runKjb({ entries: [entry] }, { files: { 'logo.png': 'png' } });
  assert.match(messages[0].html, /^<img src="cid:logo"><br><br>Job:<br>.*A &#60;b&#62; name/);
  assert.deepEqual(
    messages[0].attachments.map((one) => one.contentId),
    ['<logo>'],
  );
});

test('MAIL fails with the cause, and text never becomes a header', async (t) => {
  const { port, messages } = await startSmtp(t);
  const causeOf = async (tags) => (await runKjb({ entries: [mail(port, tags)] })).failure?.cause;
  assert.match(await causeOf(login('wrong')), /cannot send mail through .*wrong password/);
  assert.match(await causeOf({ destination: 'a@a.test\r\nBcc:b@a.test' }), /not a mail address/);
  assert.match(await causeOf({ destination: '${UNSET}' }), /"\$\{UNSET\}" is not a mail address/);
  assert.match(await causeOf({ port: '${PORT}' }), /"\$\{PORT\}" is not a port number/);
  await assert.rejects(causeOf({ use_auth: 'OAUTH' }), /<use_auth> with the value "OAUTH"/);
  assert.equal(messages.length, 0);
  const text = 'x\r\nBcc: b@a.test';
  assert.equal(await causeOf({ subject: text, replytoname: text }), undefined);
  assert.deepEqual([messages[0].recipients, messages[0].bcc], [['ops@a.test'], undefined]);
  assert.match(await causeOf({ destinationCc: 'nobody@a.test' }), /refused nobody@a.test/);
});

test('MAIL uses TLS from the start or by STARTTLS, with a certificate that it trusts', async (t) => {
  const { key, cert, file } = certificate();
  const implicit = await startSmtp(t, { key, cert, secure: true });
  const upgraded = await startSmtp(t, { key, cert });
  const entries = [
    mail(implicit.port, { name: 'SSL', use_secure_auth: true, secureconnectiontype: 'SSL' }),
    mail(upgraded.port, { name: 'TLS', use_secure_auth: true, secureconnectiontype: 'TLS' }),
  ];
  for (const entry of entries) {
    assert.match((await runKjb({ entries: [entry] })).failure.cause, /self-signed/);
  }
  const job = path.join(folderWith({ 'main.kjb': kjb(entries) }), 'main.kjb');
  const run = await samovar(['run', job], { env: { ...process.env, NODE_EXTRA_CA_CERTS: file } });
  assert.equal(run.code, 0, run.output);
  assert.deepEqual([implicit.messages[0].secure, upgraded.messages[0].secure], [true, true]);
});

test('a stop ends the wait for a silent mail server', async (t) => {
  const stop = new AbortController();
  const port = await listen(
    t,
    net.createServer(() => stop.abort(new Error('told to stop'))),
  );
  const { failure } = await runKjb({ entries: [mail(port)] }, { signal: stop.signal });
  assert.match(failure.cause, /told to stop/);
});

test('the Mail step sends a message for each row, with its attachments', async (t) => {
  const { port, messages } = await startSmtp(t);
  const folder = folderWith({ 'a.csv': '1', 'b.txt': '2', 'deep/c.csv': '3' });
  const fields = ['host', 'port:Integer', 'from', 'to', 'text', 'name', 'folder', 'mask'];
  const row = (to) => [HOST, port, 'etl@a.test', to, 'héllo', 'x.zip', folder, '.*\\.csv'];
  const names = {
    server: 'host',
    port: 'port',
    replyto: 'from',
    destination: 'to',
    comment: 'text',
  };
  const send = (tags, rows = [row('a@a.test')]) =>
    runKtr({
      steps: [grid('Rows', fields, rows), { name: 'Step', type: 'Mail', ...names, ...tags }],
    });
  const attached = async (tags) => {
    assert.equal((await send(tags)).failure, undefined);
    return namesOf(messages.at(-1));
  };

  const { failure } = await send({}, [row('a@a.test'), row('b@a.test'), row(null)]);
  assert.deepEqual(
    messages.map(({ recipients }) => recipients),
    [['a@a.test'], ['b@a.test']],
  );
  assert.equal(messages[0].text.trim(), 'héllo');
  assert.deepEqual([failure.row, failure.cause], [3, 'the message has no destination']);

  const fixed = { sourcefilefoldername: folder };
  assert.deepEqual(await attached(fixed), ['a.csv', 'b.txt']);
  const dynamic = { isFilenameDynamic: true, dynamicFieldname: 'folder', dynamicWildcard: 'mask' };
  assert.deepEqual(await attached({ ...dynamic, include_subfolders: true }), ['a.csv', 'c.csv']);
  const zip = { ...fixed, zip_files: true, zipFilenameDynamic: true, dynamicZipFilename: 'name' };
  assert.deepEqual(await attached(zip), ['x.zip']);
  assert.deepEqual(await attached({ ...zip, zip_limit_size: 1 }), ['a.csv', 'b.txt']);
  const content = { attachContentField: 'text', attachContentFileNameField: 'name' };
  assert.deepEqual(await attached({ ...content, attachContentFromField: true }), ['x.zip']);
  assert.equal(textOf(messages.at(-1).attachments[0]), 'héllo');
  assert.match((await send({ use_auth: true })).failure.cause, /no field is set for the user/);
});
