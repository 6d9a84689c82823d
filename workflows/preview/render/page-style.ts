export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --ink: #1b2230; --faint: #596376; --rule: #dde1e8; --edge: #a3acbb;
  --good: #13703c; --good-fill: #e4f5ea; --warning: #8a5200; --warning-fill: #fdf2dc; --bad: #b3241c; --bad-fill: #fde9e7;
  --source: #5b3fc4; --source-fill: #eeeafd; --old: #1c62b9; --old-fill: #e6f0fc;
  --mono: ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #11151c; --card: #1a202a; --ink: #e4e8ef; --faint: #9ba6b8; --rule: #2e3745; --edge: #5a6679;
    --good: #6bd596; --good-fill: #15301f; --warning: #f0bb5e; --warning-fill: #352a12; --bad: #ff9187; --bad-fill: #3b1b19;
    --source: #b4a2ff; --source-fill: #272148; --old: #84b9ff; --old-fill: #172a44;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; background: var(--page); color: var(--ink); font: 14px/1.5 system-ui, sans-serif; }
main { max-width: 1280px; margin: 0 auto; padding: 28px 20px 64px; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 24px; }
h2 { margin: 32px 0 10px; font-size: 17px; }
p { margin: 12px 0; }
code, pre { font: 12.5px/1.5 var(--mono); unicode-bidi: isolate; }
pre { margin: 8px 0; padding: 10px 12px; max-height: 420px; overflow: auto; background: var(--page); border-radius: 6px; }
header p { margin: 2px 0 0; color: var(--faint); }

.good { --tone: var(--good); --fill: var(--good-fill); }
.warning { --tone: var(--warning); --fill: var(--warning-fill); }
.bad { --tone: var(--bad); --fill: var(--bad-fill); }
.verdict, p.warning, p.bad { background: var(--fill); border-left: 4px solid var(--tone); border-radius: 6px; padding: 8px 12px; }
.verdict { margin: 18px 0 14px; padding: 14px 18px; }
.verdict strong { display: block; color: var(--tone); font-size: 18px; }
.card, .tile, details { background: var(--card); border: 1px solid var(--rule); border-radius: 8px; }
.card { padding: 4px 16px; }
.findings { max-height: 560px; overflow: auto; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(200px, 1fr)); gap: 12px; }
.tile { padding: 12px 16px; color: var(--faint); }
.tile b { display: block; color: var(--tone, var(--ink)); font-size: 22px; }
.tile b small { color: var(--faint); font-size: 13px; font-weight: 400; }
.tile svg { display: block; margin-top: 6px; border-radius: 3px; background: var(--rule); fill: var(--tone, var(--old)); }

.scroll { overflow: auto; }
.scroll:has(table) { max-height: 480px; margin: 14px 0; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 5px 20px 5px 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: baseline; }
th { position: sticky; top: 0; background: var(--card); color: var(--faint); font-size: 12px; white-space: nowrap; }
td { overflow-wrap: break-word; }
td code { display: block; width: max-content; max-width: 48ch; overflow-wrap: anywhere; }

.tools { display: flex; gap: 10px; align-items: center; margin-bottom: 10px; }
.tools output { flex: 1; color: var(--faint); }
input, button { padding: 6px 12px; background: var(--card); color: inherit; font: inherit; border: 1px solid var(--edge); border-radius: 6px; }
input { width: min(420px, 55%); }
button, summary { cursor: pointer; }
details { margin-bottom: 6px; padding: 0 16px; }
summary { display: flex; flex-wrap: wrap; gap: 4px 10px; align-items: baseline; padding: 9px 0; }
summary::before { content: '▸'; color: var(--faint); }
details[open] > summary::before { content: '▾'; }
summary code { max-width: calc(100% - 24px); font-size: 13.5px; font-weight: 600; }
summary .connector { color: var(--faint); white-space: nowrap; }
.badges { display: flex; flex-wrap: wrap; gap: 4px 8px; margin-left: auto; }
.badge { padding: 1px 9px; border-radius: 10px; background: var(--fill, var(--page)); color: var(--tone, var(--faint)); font-size: 12px; }

.graphs { display: flex; flex-wrap: wrap; gap: 12px; }
figure { flex: 1 1 auto; min-width: 0; margin: 0; padding: 8px 12px; background: var(--page); border-radius: 6px; }
figcaption { margin-bottom: 6px; color: var(--faint); font-size: 12px; font-weight: 600; }
.legend { margin: 6px 0; color: var(--faint); font-size: 12px; }
path { fill: none; stroke: var(--edge); stroke-width: 1.2; }
.node rect { fill: var(--fill, var(--card)); stroke: var(--tone, var(--edge)); }
.node text { fill: var(--ink); font: 12px var(--mono); }
.node .detail { fill: var(--tone, var(--faint)); font-size: 10.4px; }
.node.source { --tone: var(--source); --fill: var(--source-fill); }
.node.subsource { --tone: var(--old); --fill: var(--old-fill); }
.node.table { --tone: var(--good); --fill: var(--good-fill); }
.node.folded rect { stroke-dasharray: 4 3; }
.node.moving rect { stroke-width: 2.5; }
.tracing > :not(.traced) { opacity: 0.3; }
path.traced { stroke: var(--ink); stroke-width: 1.8; }
@media print { .tools { display: none; } .scroll, .findings, pre { max-height: none !important; } }
`;
