// Preloaded into a measured process. It writes its peak resident size, in KiB, to descriptor 3.
if (require('node:worker_threads').isMainThread && !process.send) {
  process.on('exit', () => require('node:fs').writeSync(3, `${process.resourceUsage().maxRSS}`));
}
