import { XMLBuilder } from '../../kettle/fast-xml.js';
import type { TestResult } from './run-test.js';

export function formatJunit(results: TestResult[]): string {
  const testcase = results.map(({ file, seconds, problem }) => ({
    '@_name': file,
    '@_classname': 'samovar',
    '@_time': seconds.toFixed(3),
    // XML cannot hold most control characters, even escaped.
    failure: problem?.replace(/[^\P{Cc}\t\n]/gu, '\ufffd'),
  }));
  const testsuite = {
    '@_name': 'samovar test',
    '@_tests': results.length,
    '@_failures': results.filter((result) => result.problem).length,
    testcase,
  };
  const builder = new XMLBuilder({ ignoreAttributes: false, format: true });
  return builder.build({ testsuites: { testsuite } });
}
