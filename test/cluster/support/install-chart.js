import { installChart } from './chart.js';
import { prepareTelemetry } from './telemetry.js';

const needsTelemetry = process.argv.some((file) => file.endsWith('/telemetry.test.js'));
await installChart(needsTelemetry ? await prepareTelemetry() : {});
