// They are text in a module so that the compiler alone takes them wherever the code goes.

const REFRESH = `
const main = () => document.querySelector('main');
const scrollers = () => [...document.querySelectorAll('.wide, pre')];

async function refresh() {
  const response = await fetch(location.href);
  if (response.status >= 500) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), 'text/html');
  const fresh = page.querySelector('main');
  if (fresh.isEqualNode(main()) || !getSelection().isCollapsed) return;
  const positions = scrollers().map((one) => one.scrollLeft);
  main().replaceWith(fresh);
  scrollers().forEach((one, index) => (one.scrollLeft = positions[index] ?? 0));
}

while (main().dataset.live === 'true') {
  await new Promise((resolve) => setTimeout(resolve, 3000));
  if (document.hidden) continue;
  document.querySelector('#stale').hidden = await refresh().then(() => true, () => false);
}
`;

const STYLE = `
:root { --ink: #1f2328; --faint: #59636e; --line: #dfe3e8; --fill: #eef1f5; --accent: #b4531a }
* { box-sizing: border-box }
body { margin: 0; background: #f6f7f9; color: var(--ink); font: 14px/1.5 system-ui, sans-serif }
a { color: #0b5cad; text-decoration: none }
a:hover { text-decoration: underline }
code, pre { font: 12px/1.6 ui-monospace, monospace }
code, time { white-space: nowrap }
pre { margin: 0; padding: 12px 16px; overflow-x: auto }

header { display: flex; flex-wrap: wrap; align-items: center; gap: 0 24px; padding: 0 24px;
  background: #22272e; color: #adbac7 }
header strong { color: #f4b183; font-size: 17px }
header nav { display: flex; flex: 1 }
header a { padding: 12px 14px 9px; border-bottom: 3px solid transparent; color: inherit }
header a[aria-current=true] { border-color: #f4b183; color: white }
#stale { color: #ffb4ab }

main { max-width: 1240px; margin: auto; padding: 20px 24px 40px }
h1 { display: flex; flex-wrap: wrap; align-items: center; gap: 10px; margin: 0; font-size: 22px }
h1 nav { display: flex; gap: 16px; margin-left: auto; font-size: 14px; font-weight: normal }
h2 { margin: 0; font-size: 14px }
h1, h2, .message, dd { overflow-wrap: anywhere }
section { margin-top: 16px; border: 1px solid var(--line); border-radius: 8px; background: white;
  overflow: hidden }
section > h2 { padding: 9px 16px; border-bottom: 1px solid var(--line) }
.message { margin: 4px 0 0; color: var(--faint) }
.empty { margin: 0; padding: 24px; color: var(--faint); text-align: center }
dl { display: flex; flex-wrap: wrap; gap: 8px 32px; margin: 12px 0 0 }
dt, th, small { color: var(--faint); font-size: 12px; font-weight: normal }
dd { margin: 0 }

.wide { margin: 0; overflow-x: auto }
svg { display: block; margin: auto }
.fitted svg { max-width: 100%; height: auto }
figure + .wide, .legend { border-top: 1px solid var(--line) }
table { width: 100%; border-collapse: collapse }
th, td { padding: 7px 8px; text-align: left }
th:first-child, td:first-child { padding-left: 16px }
th:last-child, td:last-child { padding-right: 16px }
th, td a, td:has(meter) { white-space: nowrap }
td { border-top: 1px solid var(--fill) }
.number { text-align: right; font-variant-numeric: tabular-nums }
.number + :not(.number) { padding-left: 24px }
.brief { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2;
  overflow: hidden; color: var(--faint); font-size: 13px }
meter { width: 56px; margin-right: 6px }

.badge { padding: 2px 9px; border-radius: 12px; background: var(--fill); font-size: 12px;
  font-weight: 500; white-space: nowrap }
td .badge + .badge { margin-left: 4px }
.running { background: #cfe3ff; color: #0a4a94 }
.succeeded { background: #d2f2da; color: #14602c }
.failed { background: #ffd6d3; color: #9c1420 }
.warning { background: #ffe9b3; color: #714b00 }

.months { display: grid; grid-template-columns: repeat(auto-fit, minmax(220px, 1fr));
  gap: 16px 36px; padding: 16px }
.month { display: grid; grid-template-columns: repeat(7, 1fr); gap: 3px; margin-top: 6px;
  text-align: center }
.day { border-radius: 4px; font-size: 12px; line-height: 28px }
.day[aria-current=date] { font-weight: bold; text-decoration: underline }
.day.succeeded { background: #8fdba3 }
.day.running { background: #94c1ff }
.day.warning { background: #ffd061 }
.day.failed { background: #d83a3f; color: white }
.day.skipped { background: #c5ccd6 }
.day.missing { outline: 1px dashed var(--accent); outline-offset: -1px }
.strip { display: flex; align-items: center; gap: 2px }
.strip .day { flex: none; width: 11px; height: 18px; border-radius: 2px }
.strip .day[class='day '] { background: var(--fill) }
.legend { flex-wrap: wrap; margin: 0; padding: 9px 16px }
.legend small { margin: 0 16px 0 4px }
`;

export const ASSETS = new Map([
  ['/style.css', { type: 'text/css', body: STYLE }],
  ['/refresh.js', { type: 'text/javascript', body: REFRESH }],
]);
