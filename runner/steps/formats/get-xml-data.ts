import type { XmlDocument, XmlNode } from 'libxml2-wasm';
import { failed, locate, messageOf, toFailure } from '../../errors.js';
import {
  choice,
  expanded,
  flag,
  group,
  list,
  noEffect,
  refused,
  text,
  type Settings,
} from '../../kettle/settings.js';
import type { Row } from '../../rows/batch.js';
import { defineStep } from '../../transformation/declaration.js';
import { compileJavaText } from '../../values/java-text.js';
import { compileTextConversion } from '../../values/text-conversion.js';
import { quote } from '../../values/text.js';
import type { Doubt } from '../files/doubts.js';
import { gather } from './documents/content.js';
import { listDocuments, readDocuments, type Records } from './documents/read-documents.js';
import { documentLayout, sourceSetting } from './documents/settings.js';
import { inputFieldShape } from './repeat.js';
import { decodeXml } from './xml/decode-xml.js';
import { createEscaper } from './xml/markup.js';
import {
  compileXPath,
  evaluateXPath,
  inDefaultNamespace,
  textOfSelection,
  type Selection,
} from './xml/paths.js';
import { parseXml, writeNode, xpathLiteral } from './xml/tree.js';

const SETTINGS = {
  source: sourceSetting('XmlField'),
  encoding: text('encoding', 'UTF-8'),
  loopPath: expanded('loopxpath'),
  columns: list(
    'fields/field',
    group({
      ...inputFieldShape(),
      repeats: flag('repeat', true),
      path: expanded('xpath'),
      isAttribute: choice('element_type', { node: false, attribut: true, attribute: true }, false),
      givesXml: choice('result_type', { valueof: false, singlenode: true }, false),
    }),
  ),
  seesDefaultNamespace: flag('namespaceaware'),
  ignoresComments: flag('ignorecomments'),
  usesTokens: flag('usetoken'),
  validatesByDtd: refused('validating'),
  pruning: noEffect('prunePath'),
};

type XmlSettings = Settings<typeof SETTINGS>;
type Column = XmlSettings['columns'][number];

const TOKEN = /@_([^-]+)-/g;

export default defineStep({
  ids: ['getXMLData'],
  summary: 'Reads XML from files, URLs or a field: a row for each node of an XPath.',
  limits: [
    'A document is held in memory, with a prune path too. XMLInputStream reads any size.',
    'XPath 1.0 only. A DTD is never fetched, and a document with entities from one is refused.',
  ],
  departures: ["A file with no declaration is read in the step's encoding. Kettle takes UTF-8."],
  settings: SETTINGS,
  errorHop: true,
  fields: documentLayout,
  async initialise(step) {
    return { recordsOf: compileRecords(step.settings), listed: await listDocuments(step) };
  },
  run: (step, { recordsOf, listed }) =>
    readDocuments(step, listed, {
      errorCode: 'GetXMLData001',
      fromText: (xml) => recordsOf(Buffer.from(xml)),
      async *fromBytes(chunks, doubt) {
        yield recordsOf(await gather(decodeXml(chunks, step.settings.encoding)), doubt);
      },
    }),
});

function compileSelection(settings: XmlSettings, { path, isAttribute }: Column) {
  const marked = isAttribute ? path.replace(/(?<=^|\/)(?!@)[^/]*$/, '@$&') : path;
  const full = settings.seesDefaultNamespace ? inDefaultNamespace(marked) : marked;
  if (!settings.usesTokens || !full.includes('@_')) return compileXPath(full);
  return (node: XmlNode, earlier: Row): Selection => {
    const filled = full.replace(TOKEN, (token, name: string) => {
      const index = settings.columns.findIndex(({ field }) => field.name === name);
      if (index < 0 || index >= earlier.length) return token;
      return xpathLiteral(
        compileJavaText(settings.columns[index].field.type)(earlier[index]) ?? '',
      );
    });
    return evaluateXPath(filled, node);
  };
}

function compileColumn(settings: XmlSettings, column: Column) {
  const select = compileSelection(settings, column);
  const convert = compileTextConversion(column.field);
  const style = { escape: createEscaper('dom4j') };
  return (node: XmlNode, earlier: Row) => {
    const found = select(node, earlier);
    const wantsXml = column.givesXml && Array.isArray(found) && found.length > 0;
    return convert(wantsXml ? writeNode(found[0], style) : textOfSelection(found));
  };
}

function compileLoop({ loopPath, seesDefaultNamespace }: XmlSettings) {
  if (loopPath === '') throw failed('no loop XPath is set');
  const absolute = loopPath.startsWith('/') ? loopPath : `/${loopPath}`;
  const path = absolute.replace(/(?<=[^/])\/$/, '');
  const select = compileXPath(seesDefaultNamespace ? inDefaultNamespace(path) : path);
  return ({ root }: XmlDocument, doubt?: Doubt): XmlNode[] => {
    const nodes = select(root);
    if (!Array.isArray(nodes)) throw failed(`the loop XPath ${quote(path)} does not give nodes`);
    if (nodes.length === 0 && root.namespaces[''] && !seesDefaultNamespace && !path.includes('*')) {
      doubt?.('the loop XPath finds nothing in a default namespace; turn on "namespace aware"');
    }
    return nodes;
  };
}

function compileRecords(settings: XmlSettings): (utf8: Buffer, doubt?: Doubt) => Records {
  const loop = compileLoop(settings);
  const readers = settings.columns.map((column) => {
    try {
      return compileColumn(settings, column);
    } catch (error) {
      throw locate(error, { field: column.field.name });
    }
  });
  const recordOf = (node: XmlNode): Row | Error => {
    const record: Row = [];
    try {
      for (const read of readers) record.push(read(node, record));
      return record;
    } catch (error) {
      const { field = settings.columns[record.length].field.name } = toFailure(error);
      return failed(`the node at line ${node.line}: ${messageOf(error)}`, { field });
    }
  };
  return function* (utf8, doubt) {
    const document = parseXml(utf8);
    try {
      if (settings.ignoresComments) for (const node of document.find('//comment()')) node.remove();
      for (const node of loop(document, doubt)) yield recordOf(node);
    } finally {
      document.dispose();
    }
  };
}
