import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { failed, locate } from '../errors.js';
import { kettleFolder } from './environment.js';
import { parseXml } from './parse-xml.js';
import { parseProperties } from './properties.js';
import { sameName } from './transformation.js';
import type { Variables } from './variables.js';
import type { XmlElement } from './xml.js';

/** A `<connection>` as written: any part may hold variables. */
export interface ConnectionDefinition {
  type: string;
  access: string;
  server: string;
  port: string;
  database: string;
  username: string;
  password: string;
  attributes: ReadonlyMap<string, string>;
}

export interface DataSource {
  url: string;
  user: string;
  password: string;
}

const sharedByFile = new WeakMap<XmlElement, XmlElement[]>();

/** Looks in the shared objects, which win, and then in the job or transformation `root`. */
export function findConnection(
  name: string,
  root: XmlElement,
  variables: Variables,
): ConnectionDefinition | undefined {
  let shared = sharedByFile.get(root);
  if (!shared) sharedByFile.set(root, (shared = sharedConnections(root, variables)));
  const element = [...root.all('connection'), ...shared].findLast((one) =>
    sameName(one.text('name'), name),
  );
  return element && readConnection(element);
}

function readConnection(element: XmlElement): ConnectionDefinition {
  const attributes = new Map(
    element.all('attributes/attribute').map((one) => [one.text('code'), one.text('attribute')]),
  );
  return {
    type: element.text('type').trim().toUpperCase(),
    access: element.text('access').trim() || 'Native',
    server: element.text('server'),
    port: attributes.get('PORT_NUMBER') || element.text('port'),
    database: element.text('database'),
    username: element.text('username'),
    password: element.text('password'),
    attributes,
  };
}

function sharedConnections(root: XmlElement, variables: Variables): XmlElement[] {
  const named =
    root.text('info/shared_objects_file') ||
    root.text('shared_objects_file') ||
    variables.get('KETTLE_SHARED_OBJECTS');
  const name = named ? variables.expand(named) : path.join(kettleFolder(), 'shared.xml');
  const file = name.startsWith('file:///') ? fileURLToPath(name) : name;
  if (!fs.existsSync(file)) return [];
  try {
    const text = new TextDecoder().decode(fs.readFileSync(file));
    return parseXml(text, 'sharedobjects').all('connection');
  } catch (error) {
    throw locate(error, { file });
  }
}

/** A JNDI name, from simple-jndi's jdbc.properties. */
export function findDataSource(name: string, variables: Variables): DataSource {
  const file = path.resolve(variables.get('KETTLE_JNDI_ROOT') || 'simple-jndi', 'jdbc.properties');
  if (!fs.existsSync(file)) {
    throw failed(`the JNDI name "${name}" needs ${file}; KETTLE_JNDI_ROOT names its folder`);
  }
  const properties = new Map(parseProperties(fs.readFileSync(file, 'latin1')));
  const prefix = name.replace(/^(java:(comp\/env\/)?)?(jdbc\/)?/, '');
  const read = (key: string) => properties.get(`${prefix}/${key}`) ?? '';
  if (read('url') === '') throw failed(`the JNDI name "${name}" is not in ${file}`);
  return { url: read('url').trim(), user: read('user').trim(), password: read('password') };
}
