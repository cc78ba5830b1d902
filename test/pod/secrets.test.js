import assert from 'node:assert/strict';
import { test } from 'node:test';
import { encryptPassword } from '../../dist/runner/kettle/passwords.js';
import { Secrets, secretsIn } from '../../dist/runner/pod/secrets.js';

test("a Secret's password is redacted in each form that it may take", () => {
  for (const value of [
    'p@ss word\n',
    'DB_KEY = p@ss word',
    `DB_KEY=${encryptPassword('p@ss word')}`,
    `<connection>\n<password>${encryptPassword('p@ss word')}</password>`,
    'postgres://etl:p%40ss%20word@db/etl',
  ]) {
    const secrets = new Secrets(secretsIn(Buffer.from(value)));
    assert.equal(secrets.redact('with p@ss word.'), 'with [redacted].', value);
  }
});

test('a variable holds a password if its name or its prefix says so', () => {
  const secrets = new Secrets([]);
  const variables = {
    'db.password': 'first',
    FTP_PASS: 'second',
    LOGIN: encryptPassword('third'),
    PWD: 'folder',
    BYPASS: 'true',
    PASSWORD_FILE: 'name',
    EMPTY_PASSWORD: null,
  };
  secrets.notePasswords(Object.entries(variables));
  assert.equal(
    secrets.redact('first second third folder true name'),
    '[redacted] [redacted] [redacted] folder true name',
  );
});
