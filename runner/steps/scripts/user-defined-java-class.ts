import { failed, SamovarError, toFailure } from '../../errors.js';
import { Layout } from '../../rows/layout.js';
import { compileJavaClasses, type JavaInstance } from '../../scripting/compiler/compile.js';
import type { ScriptHost } from '../../scripting/host.js';
import { createLibrary } from '../../scripting/java/library.js';
import { refuseUnsupported } from '../../scripting/refusals.js';
import { defineStep } from '../../transformation/declaration.js';
import { createDefaultField } from '../../values/defaults.js';
import { SETTINGS, type ClassSettings } from './java-class/settings.js';
import {
  BASE_CLASS,
  STEP_CLASSES,
  TransformBase,
  type Waiting,
} from './java-class/transform-base.js';
import { JAVA_DEPARTURES, JAVA_LIMITS } from './java-expression.js';
import { hostOf } from './java-step.js';
import { RowTraffic } from './row-traffic.js';

export default defineStep({
  ids: ['UserDefinedJavaClass'],
  summary: 'Runs a Java class that reads and writes rows.',
  limits: [...JAVA_LIMITS, 'Rows of an info step reach only getRowFrom, never getRow.'],
  departures: [
    ...JAVA_DEPARTURES,
    'A value that its field cannot hold is an error at putRow, not in a later step.',
    'Each copy of the step has its own static fields.',
  ],
  settings: SETTINGS,
  errorHop: true,
  writes: true,
  validate: ({ settings, variables, options }) =>
    refuseUnsupported(() => compile(settings, { variables, options })),
  infoInputs: ({ infoSteps }) => infoSteps.map(({ name }) => name),
  targets: ({ targetSteps }) => targetSteps.map(({ name }) => name),
  fields: ({ settings, input, name: origin }) =>
    (settings.clearsFields ? Layout.EMPTY : input).append(
      settings.fields.map(({ name, type, ...sizes }) =>
        createDefaultField(name, type, { ...sizes, origin }),
      ),
    ),
  async initialise(step) {
    const traffic = new RowTraffic(step);
    const instance = compile(step.settings, hostOf(step))(new TransformBase(step, traffic));
    if ((await call(instance, 'init', traffic)) === false)
      throw failed('the method init gave false');
    return { instance, traffic };
  },
  async run(step, { instance, traffic }) {
    try {
      await call(
        instance,
        'processRow',
        traffic,
        () => !traffic.isStopping && !step.run.signal.aborted,
      );
    } finally {
      await call(instance, 'dispose', traffic);
    }
    await traffic.finish();
  },
});

function compile({ classes }: ClassSettings, host: ScriptHost) {
  const main = classes.find(({ isMain }) => isMain);
  if (!main) throw failed('none of its classes is the transform class');
  const others = classes.filter(({ isMain }) => !isMain);
  return compileJavaClasses([main, ...others], createLibrary(host, STEP_CLASSES), BASE_CLASS);
}

/** Calls a method if the class has it, and again while it gives true and `repeats` holds. */
async function call(
  instance: JavaInstance,
  name: string,
  traffic: RowTraffic,
  repeats = () => false,
): Promise<unknown> {
  let result: unknown;
  try {
    do {
      result = instance.self[name]?.(null, null);
      if (typeof result !== 'object') continue;
      const running = result as Waiting<unknown>;
      let next = running.next();
      for (; !next.done; next = running.next()) await next.value;
      result = next.value;
    } while (result === true && repeats());
    return result;
  } catch (error) {
    const { code, cause, ...place } = toFailure(error, { row: traffic.read || undefined });
    throw new SamovarError(code, `${instance.place()}: ${cause}`, place);
  }
}
