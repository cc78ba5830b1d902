import { installChart } from './chart.js';

await installChart();
