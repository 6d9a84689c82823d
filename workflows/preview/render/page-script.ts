/** The page reads whole without this. It adds the filter, and traces an object's lineage under the pointer. */
export const SCRIPT = `
const sources = [...document.querySelectorAll('details.source')];
const tools = document.querySelector('.tools');
if (tools) {
  tools.hidden = false;
  const names = sources.map((source) => source.dataset.names.toLowerCase());
  tools.querySelector('input').addEventListener('input', ({ target }) => {
    const wanted = target.value.trim().toLowerCase();
    sources.forEach((source, index) => (source.hidden = !names[index].includes(wanted)));
    const shown = sources.filter((source) => !source.hidden);
    if (shown.length === 1) shown[0].open = true;
    tools.querySelector('output').value = wanted ? shown.length + ' of ' + sources.length : '';
  });
  tools.querySelector('button').addEventListener('click', () => {
    const open = sources.some((source) => !source.open);
    for (const source of sources) source.open = open;
  });
}

document.addEventListener('pointerover', ({ target }) => {
  for (const element of document.querySelectorAll('.traced, .tracing')) element.classList.remove('traced', 'tracing');
  const node = target.closest('.node');
  if (!node) return;
  const graph = node.closest('svg');
  graph.classList.add('tracing');
  for (const [near, far] of [['from', 'to'], ['to', 'from']]) {
    const reached = new Set([node.dataset.box]);
    for (const box of reached) {
      graph.querySelector('[data-box="' + box + '"]').classList.add('traced');
      for (const edge of graph.querySelectorAll('[data-' + near + '="' + box + '"]')) {
        edge.classList.add('traced');
        reached.add(edge.dataset[far]);
      }
    }
  }
});
`;
