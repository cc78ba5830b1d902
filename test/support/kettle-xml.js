function escape(text) {
  return String(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('\r', '&#xd;');
}

/** Kettle's XML from an object: an array repeats its tag, and a boolean is Y or N. */
export function xml(tags) {
  const element = (tag, value) => {
    if (value === undefined) return '';
    if (value === null) return `<${tag}/>`;
    if (Array.isArray(value)) return value.map((item) => element(tag, item)).join('');
    if (typeof value === 'boolean') return element(tag, value ? 'Y' : 'N');
    return `<${tag}>${typeof value === 'object' ? xml(value) : escape(value)}</${tag}>\n`;
  };
  return Object.entries(tags)
    .map(([tag, value]) => element(tag, value))
    .join('');
}

/** A .ktr. Hops are `[from, to]` pairs; by default they chain the steps in order. */
export function ktr({ steps, hops, info, ...rest }) {
  const chain = steps.slice(1).map((step, i) => [steps[i].name, step.name]);
  const hop = (hops ?? chain).map(([from, to, enabled = true]) => ({ from, to, enabled }));
  const content = { info: { name: 'test', ...info }, order: { hop }, step: steps, ...rest };
  return xml({ transformation: content });
}

/** A DataGrid. A field is `'name:Type'`, `'name:Type:mask'` or its tags. */
export function grid(name, fields, rows) {
  const field = fields.map((one) => {
    if (typeof one !== 'string') return one;
    const [fieldName, type = 'String', ...mask] = one.split(':');
    return { name: fieldName, type, format: mask.join(':') };
  });
  const line = rows.map((item) => ({ item }));
  return { name, type: 'DataGrid', fields: { field }, data: { line } };
}

const HOPS = {
  always: { unconditional: true },
  success: { evaluation: true, unconditional: false },
  failure: { evaluation: false, unconditional: false },
};

/** A .kjb. Hops are `[from, to, when]`; by default they chain the entries from START, on success. */
export function kjb(entries, hops, rest) {
  const all = [{ name: 'START', type: 'SPECIAL', start: true }, ...entries];
  const chain = entries.map(({ name }, i) => [all[i].name, name]);
  const hop = (hops ?? chain).map(([from, to, when = 'success']) => {
    return { from, to, enabled: true, ...HOPS[from === 'START' ? 'always' : when] };
  });
  return xml({ job: { name: 'test', ...rest, entries: { entry: all }, hops: { hop } } });
}
