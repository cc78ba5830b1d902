import { execFile } from 'node:child_process';
import fs from 'node:fs/promises';
import path from 'node:path';
import type { GitSource } from '../../../proto/generated/samovar/v1/control_pb.js';
import { cannotLoad, failed } from '../../errors.js';
import { mountedFiles } from '../secrets.js';

const FETCH_TIMEOUT_MS = 15 * 60_000;
const COMMIT_ID = /^([\da-f]{40}|[\da-f]{64})$/i;

export type GitRequest = Omit<GitSource, '$typeName'>;

/** Checks one commit out under `scratch`, and gives its id and the folder that was asked for. */
export async function fetchGit(source: GitRequest, scratch: string, signal: AbortSignal) {
  const { git, tree } = await openGit(source, scratch, signal);
  await git('fetch', '--quiet', '--depth=1', '--no-tags', '--', source.url, source.ref || 'HEAD');
  await git('checkout', '--quiet', '--detach', 'FETCH_HEAD');
  const commit = await git('rev-parse', 'HEAD');
  return { folder: await folderIn(tree, source.path, commit), commit };
}

/** The commit that the ref names now, without a fetch. */
export async function resolveRef(source: GitRequest, scratch: string, signal: AbortSignal) {
  const ref = source.ref || 'HEAD';
  if (COMMIT_ID.test(ref)) return ref.toLowerCase();
  const { git } = await openGit(source, scratch, signal);
  const listing = await git('ls-remote', '--', source.url, ref, `${ref}^{}`);
  const ids = new Map([...listing.matchAll(/^(\w+)\t(.+)$/gm)].map(([, id, name]) => [name, id]));
  // In the order in which `git fetch` tries them. `^{}` is the commit of an annotated tag.
  for (const prefix of ['', 'refs/', 'refs/tags/', 'refs/heads/']) {
    const id = ids.get(`${prefix}${ref}^{}`) ?? ids.get(`${prefix}${ref}`);
    if (id) return id;
  }
  throw failed(`${source.url} has no branch or tag ${ref}; a commit id must be given in full`);
}

/** No link may lead to it, since one could lead out of the tree. */
export async function folderIn(tree: string, relative: string, commit: string): Promise<string> {
  const folder = path.resolve(await fs.realpath(tree), relative);
  const real = await fs.realpath(folder).catch(() => undefined);
  if (real === folder && (await fs.stat(folder)).isDirectory()) return folder;
  throw cannotLoad(`commit ${commit} has no folder ${relative}`);
}

async function openGit(source: GitRequest, scratch: string, signal: AbortSignal) {
  const tree = path.join(scratch, 'tree');
  await fs.mkdir(tree);
  const env = {
    ...process.env,
    HOME: scratch,
    GIT_DIR: path.join(scratch, 'git'),
    GIT_WORK_TREE: tree,
    GIT_TERMINAL_PROMPT: '0',
    GIT_ALLOW_PROTOCOL: 'https:http:ssh:git',
    GIT_HTTP_LOW_SPEED_LIMIT: '1',
    GIT_HTTP_LOW_SPEED_TIME: '60',
    ...(source.credentialsFolder && (await credentials(source.credentialsFolder, scratch))),
  };
  const git = (...args: string[]) =>
    new Promise<string>((resolve, reject) => {
      const options = { env, cwd: tree, signal, timeout: FETCH_TIMEOUT_MS };
      execFile('git', args, options, (error, stdout, stderr) => {
        if (error) reject(failed(`cannot fetch ${source.url}: ${stderr.trim() || error.message}`));
        else resolve(stdout.trim());
      });
    });
  await git('init', '--quiet');
  return { git, tree };
}

/** Through the environment, so that nothing secret is in a command line or in the checkout. */
async function credentials(folder: string, scratch: string): Promise<Record<string, string>> {
  const files = new Map(mountedFiles(folder));
  const read = async (key: string) => (await fs.readFile(files.get(key)!, 'utf8')).trim();
  const env: Record<string, string> = {};
  if (files.has('ca.crt')) env.GIT_SSL_CAINFO = files.get('ca.crt')!;
  if (files.has('password')) {
    env.SAMOVAR_GIT_USER = files.has('username') ? await read('username') : 'git';
    env.SAMOVAR_GIT_PASSWORD = await read('password');
    env.GIT_CONFIG_COUNT = '1';
    env.GIT_CONFIG_KEY_0 = 'credential.helper';
    env.GIT_CONFIG_VALUE_0 =
      '!f() { printf "username=%s\\npassword=%s\\n" "$SAMOVAR_GIT_USER" "$SAMOVAR_GIT_PASSWORD"; }; f';
  }
  if (files.has('identity')) {
    if (!files.has('known_hosts')) throw cannotLoad('the Git Secret has no key known_hosts');
    // ssh refuses a key that others can read, as they can a mounted one.
    const identity = path.join(scratch, 'identity');
    await fs.writeFile(identity, `${await read('identity')}\n`, { mode: 0o600 });
    env.GIT_SSH_COMMAND =
      `ssh -F none -i ${identity} -o IdentitiesOnly=yes -o BatchMode=yes -o ConnectTimeout=30 ` +
      `-o StrictHostKeyChecking=yes -o UserKnownHostsFile=${files.get('known_hosts')}`;
  }
  if (Object.keys(env).length > 0) return env;
  throw cannotLoad('the Git Secret has none of the keys password, identity and ca.crt');
}
