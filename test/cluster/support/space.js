import { randomUUID } from 'node:crypto';
import { eventually } from '../../support/processes.js';
import { restrictedNamespace } from './chart.js';
import { getJson, kubectl, watchJson } from './kubectl.js';

const RUN_SECONDS = 420;

/** A namespace for one test file, with short ways to work with what is in it. */
export class Space {
  constructor(name) {
    this.name = name;
  }

  static async create(prefix) {
    const space = new Space(`${prefix}-${randomUUID().slice(0, 6)}`);
    await restrictedNamespace(space.name);
    await eventually('the service account', () => space.get('serviceaccount', 'default'));
    return space;
  }

  async remove() {
    await this.kubectl(['delete', 'samovar', '--all', '--timeout=90s']);
    await kubectl(['delete', 'namespace', this.name, '--wait=false']);
  }

  kubectl(args, input) {
    return kubectl(['-n', this.name, ...args], input);
  }

  get(...args) {
    return getJson(['-n', this.name, ...args]);
  }

  apply(apiVersion, kind, name, content) {
    const object = { apiVersion, kind, metadata: { name }, ...content };
    return this.kubectl(['apply', '--server-side', '-f', '-'], JSON.stringify(object));
  }

  secret(name, stringData) {
    return this.apply('v1', 'Secret', name, { stringData });
  }

  configMap(name, data) {
    return this.apply('v1', 'ConfigMap', name, { data });
  }

  submit(name, spec) {
    return this.apply('samovar.dev/v1alpha1', 'EtlJob', name, { spec });
  }

  async run(name, spec) {
    await this.submit(name, spec);
    return this.finished(name);
  }

  patch(name, spec) {
    return this.kubectl(['patch', 'etljob', name, '--type=merge', '-p', JSON.stringify({ spec })]);
  }

  /** Sets `samovar.dev/stop` or `samovar.dev/retry` to a new value, and waits until it is seen. */
  async request(name, verb) {
    const token = randomUUID();
    await this.kubectl(['annotate', '--overwrite', 'etljob', name, `samovar.dev/${verb}=${token}`]);
    await this.statusWhen(name, (status) => status.handled?.[verb] === token);
  }

  /** The first status, of the present spec, that passes the test. */
  async statusWhen(name, isWanted) {
    const selection = ['-n', this.name, 'etljobs', `--field-selector=metadata.name=${name}`];
    let last;
    for await (const { metadata, status } of watchJson(selection, RUN_SECONDS)) {
      if (status.observedGeneration === metadata.generation && isWanted(status)) return status;
      last = status;
    }
    throw new Error(`timed out waiting for the EtlJob ${name}: ${last?.phase}: ${last?.message}`);
  }

  finished(name) {
    return this.statusWhen(name, (status) => status.finishedAt);
  }

  async pods(job, selector) {
    const labels = [`samovar.dev/job=${job}`, selector].filter(Boolean).join();
    return (await this.get('pods', '-l', labels)).items;
  }

  /** The garbage collector may take a minute to learn of a new kind. */
  nothingLeftOf(job) {
    const owned = ['pods,secrets,controllerrevisions', '-l', `samovar.dev/job=${job}`];
    const isGone = async () => (await this.get(...owned)).items.length === 0;
    return eventually(`all that ${job} owned to go`, isGone, RUN_SECONDS);
  }

  logs(job) {
    return this.kubectl(['logs', '-l', `samovar.dev/job=${job}`, '--tail=-1']);
  }

  logShows(pod, pattern) {
    const isShown = async () => pattern.test(await this.kubectl(['logs', pod]));
    return eventually(`${pattern} in the log of ${pod}`, isShown, RUN_SECONDS);
  }

  async events(job) {
    return (await this.get('events', '--field-selector', `involvedObject.name=${job}`)).items;
  }
}

/** `name: phase` for each entry, with `xN` if it was started more than once. */
export function outline({ entries = [] }) {
  return entries.map(({ name, phase, attempts }) => {
    return `${name}: ${phase}${attempts > 1 ? ` x${attempts}` : ''}`;
  });
}
