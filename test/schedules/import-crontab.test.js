import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { parse } from 'yaml';
import { convertCrontab } from '../../dist/cli/import/crontab/import.js';
import {
  formatTimeValue,
  momentAt,
} from '../../dist/operator/controllers/etlschedule/time-values.js';
import { UTC } from '../../dist/runner/values/zones.js';
import { folderWith, samovar } from '../support/run.js';

const KITCHEN = '/opt/pdi/kitchen.sh -file=/etl/load.kjb';
const convert = (text, flags) =>
  convertCrontab(text, { timeZone: 'UTC', repository: 'etl', ...flags });
const plain = (value) => JSON.parse(JSON.stringify(value));

/** The one schedule of a command: the fields of its spec and of its template, together. */
function translate(command, { above = '', ...flags } = {}) {
  const { schedules, refusals } = convert(`${above}\n0 2 * * * ${command}`, flags);
  assert.deepEqual(refusals, []);
  assert.equal(schedules.length, 1);
  return { ...plain(schedules[0].schedule), ...plain(schedules[0].job) };
}

const DAY = [{ name: 'D', mask: 'yyyy-MM-dd', offset: '-1d' }];
const TRANSLATED = {
  [`${KITCHEN} "/param:A=x y" -level Debug one`]: {
    parameters: { A: 'x y' },
    arguments: ['one'],
    logLevel: 'Debug',
  },
  [`${KITCHEN} -param:D=\`date --date="1 day ago" +\\%Y-\\%m-\\%d\``]: { timeParameters: DAY },
  [`D=$(date -d -1day -I); ${KITCHEN} -param:D=\${D}`]: { timeParameters: DAY },
  [`${KITCHEN} -param:D=$(date -d "$(date +\\%Y-\\%m-01) -1 day" +\\%F)`]: {
    timeParameters: [{ ...DAY[0], startOf: 'Month' }],
  },
  [`${KITCHEN} a in_$(date +\\%Y\\%m).csv`]: {
    arguments: ['a', ''],
    timeArguments: [{ position: 2, mask: "'in_'yyyyMM'.csv'" }],
  },
  [`${KITCHEN} -logfile=/log/$(hostname)-$(date +\\%s).log 2>&1 | tee -a /log/all`]: {},
  ['. /etc/profile; cd /etl && nice -n 5 sh $PDI/kitchen.sh -file ./load.kjb # 100% nightly']: {},
  [`flock -n /lock//a -c '${KITCHEN}'`]: { locks: ['/lock/a'], concurrencyPolicy: 'Forbid' },
  [`flock /a bash -lc "${KITCHEN} -param:D=$(date -d yesterday +\\%F)"`]: {
    locks: ['/a'],
    timeParameters: DAY,
  },
  [`timeout -k 10 1.5h ${KITCHEN}`]: { deadlineSeconds: 5400 },
  [`export OPT="-Xmx2g -Dsite=a -Duser.timezone=Asia/Tokyo"; LANG=zh_CN.GBK ${KITCHEN}`]: {
    variables: { site: 'a' },
    timeZone: 'Asia/Tokyo',
    locale: 'zh_CN',
    encoding: 'GBK',
  },
  [`UNSEEN=1; env SEEN=2 ${KITCHEN}`]: { podTemplate: { env: [{ name: 'SEEN', value: '2' }] } },
  ['pan.sh -rep=main -user=admin -pass=admin -dir=/日报 -trans="by day"']: {
    file: '日报/by day.ktr',
    repositoryRoot: '.',
  },
};

for (const [command, fields] of Object.entries(TRANSLATED)) {
  test(`it translates ${command}`, () => {
    assert.deepEqual(translate(command), {
      schedule: '0 2 * * *',
      timeZone: 'UTC',
      file: 'load.kjb',
      ...fields,
    });
  });
}

const REFUSED = {
  '0 2 * * * /etl/run.sh': /runs \/etl\/run.sh, which is neither/,
  [`0 2 * * * ${KITCHEN} && rm /etl/in.csv`]: /it runs rm/,
  [`0 2 * * * ${KITCHEN} || mail ops`]: /\|\| is not translated/,
  [`0 2 * * * ${KITCHEN}; ${KITCHEN}`]: /even after a failure/,
  [`0 2 * * * ${KITCHEN} | tee log && ${KITCHEN}`]: /even after a failure/,
  [`0 2 * * * ${KITCHEN} -param:D=$(date +%F)`]: /cron ends the command at a %/,
  [`0 2 * * * ${KITCHEN} -param:D=$(date -d "last monday" +\\%F)`]: /not a fixed shift/,
  [`0 2 * * * ${KITCHEN} -param:D=$(date +\\%s)`]: /no date mask does what %s does/,
  [`0 2 * * * ${KITCHEN} -param:D=$(cat /etl/day)`]: /\$\(cat \/etl\/day\) needs a shell/,
  [`0 2 * * * ${KITCHEN} -param:D=$DAY`]: /\$DAY is not set/,
  [`0 2 * * * ${KITCHEN} "unclosed`]: /the shell cannot read it/,
  '0 2 * * * kitchen.sh -file=load.kjb': /neither cd nor HOME/,
  '0 2 * * * kitchen.sh -file=/etl/$(date -I).kjb': /-file holds a date/,
  [`0 2 */2 * mon ${KITCHEN}`]: /both day fields/,
  [`0 25 * * * ${KITCHEN}`]: /cannot be used/,
  [`@reboot ${KITCHEN}`]: /@reboot/,
};

test('it lists each line that it cannot translate, with its number and cause', () => {
  const { refusals } = convert(Object.keys(REFUSED).join('\n'));
  for (const [index, [line, cause]] of Object.entries(REFUSED).entries()) {
    assert.match(
      refusals.find((one) => one.line === index + 1)?.cause ?? 'translated',
      cause,
      line,
    );
  }
});

test('a password in the environment is not written out', () => {
  const { files, notes } = convert(`DB_PASSWORD = "hunter2"\n@daily ${KITCHEN}`);
  assert.doesNotMatch([...files.values()].join(), /hunter2/);
  assert.match([...notes.keys()].join(), /DB_PASSWORD .* the Secret crontab/);
});

test('only what is alike is shared, and values stay text for Kubernetes', () => {
  const { files } = convert(
    `@daily etl ${KITCHEN} -param:A=Y -param:B=010\nCRON_TZ=Asia/Tokyo\n@daily etl pan.sh -file=/etl/a/日报.ktr`,
    { system: true },
  );
  const specOf = (file) => parse(files.get(file), { version: '1.1' }).spec;
  assert.deepEqual(specOf('schedules/load.yaml').template.spec.parameters, { A: 'Y', B: '010' });
  assert.deepEqual(specOf('schedules/line-3.yaml'), {
    suspend: true,
    schedule: '@daily',
    timeZone: 'Asia/Tokyo',
    template: { spec: { file: 'a/日报.ktr', timeZone: 'UTC' } },
  });
  assert.deepEqual(Object.keys(specOf('shared.yaml')), ['template']);
});

test('a quoted parameter arrives as it was', () => {
  const value = fc.string({ unit: fc.constantFrom(...`a 1'"$%&;|#(){}*~\`=é日`), minLength: 1 });
  const check = (text) => {
    const quoted = `'${`${text}.`.replaceAll("'", `'"'"'`).replaceAll('%', '\\%')}'`;
    assert.deepEqual(translate(`${KITCHEN} -param:A=${quoted}`).parameters, { A: `${text}.` });
  };
  fc.assert(fc.property(value, check), { seed: 5, numRuns: 200 });
});

test('a mask and its offset give what GNU date prints', () => {
  const code = fc.constantFrom(...'Y y m d -d j H M F T D b B a A u'.split(' '));
  const piece = fc.tuple(code, fc.constantFrom('-', '_', ' ', 'T', "o'c", "'", '%%'));
  const shift = fc.constantFrom(
    'yesterday',
    '3 days ago',
    '-2 weeks',
    'last month',
    'next year',
    '+90 minutes',
    '1 month ago -1 day',
  );
  const time = '2024-03-01 00:20:05Z';
  const check = (pieces, relative) => {
    const format = pieces.map(([letter, text]) => `%${letter}${text}`).join('');
    const date = `$(date -d "${relative}" "+${format.replaceAll('%', '\\%')}")`;
    const [value] = translate(`${KITCHEN} "-param:D=${date}"`).timeParameters;
    const printed = execFileSync('date', ['-u', '-d', `${time} ${relative}`, `+${format}`], {
      env: { PATH: process.env.PATH },
    });
    assert.equal(
      `${formatTimeValue(value, momentAt(Date.parse(time), UTC), UTC)}\n`,
      String(printed),
    );
  };
  fc.assert(fc.property(fc.array(piece, { minLength: 1, maxLength: 4 }), shift, check), {
    seed: 6,
    numRuns: 40,
  });
});

test('any line is either translated or listed', () => {
  const words = `kitchen.sh -file=/a.kjb -param:A= -param: && | ; ( ) { } " ' $( \` date -d +\\%F $X X=1 flock -c sh cd export env timeout ~/ \\ __proto__`;
  const word = fc.tuple(
    fc.constantFrom(...words.split(' '), KITCHEN),
    fc.constantFrom(' ', ' ', ''),
  );
  const check = (all) => {
    const { schedules, refusals, files } = convert(`0 2 * * * ${all.flat().join('')}`);
    assert.equal(schedules.length === 0, refusals.length === 1);
    assert.doesNotMatch([...files.values(), refusals[0]?.cause].join(), /\0|\\0/);
  };
  fc.assert(fc.property(fc.array(word), check), { seed: 7, numRuns: 500 });
});

test('the command reads a crontab as Windows saves it, keeps edits, and fails for a line left out', async () => {
  const clean = `# né\n@daily ${KITCHEN} -param:A=é\n@daily /etl/backup.sh`;
  const cwd = folderWith({
    crontab: Buffer.from(`\ufeff${clean.replaceAll('\n', '\r\n')}`, 'utf16le'),
  });
  const { code, stdout } = await samovar(['import', 'crontab', 'crontab'], { cwd });
  assert.equal(code, 1);
  assert.match(stdout, /^crontab:3: not translated: it runs \/etl\/backup.sh/m);
  const file = path.join(cwd, 'schedules/schedules/load.yaml');
  assert.equal(fs.readFileSync(file, 'utf8'), convert(clean).files.get('schedules/load.yaml'));

  fs.writeFileSync(file, 'edited');
  assert.match(
    (await samovar(['import', 'crontab', 'crontab'], { cwd })).stderr,
    /load.yaml: it exists/,
  );
  assert.equal(fs.readFileSync(file, 'utf8'), 'edited');
});
