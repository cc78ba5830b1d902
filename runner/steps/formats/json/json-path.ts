import type { Json } from './json-value.js';
import { readCondition } from './path-filter.js';
import { PathScanner } from './path-scanner.js';

interface Search {
  root: Json;
  /** Whether the last name of a path gives null for an object that lacks it. */
  leafToNull: boolean;
}

type Segment = (node: Json, found: Json[], search: Search, isLast: boolean) => void;

export interface JsonPath {
  /** Whether it searches at every depth. */
  scans: boolean;
  select(node: Json, root: Json, leafToNull: boolean): Json[];
}

/** The dialect of Jayway JsonPath, in which the leading `$.` may be left out. */
export function compileJsonPath(path: string): JsonPath {
  const text = path.trim();
  const scanner = new PathScanner(/^[$@]/.test(text) ? text : `$.${text}`);
  scanner.require(/[$@]/y);
  const compiled = readSegments(scanner, /[^.[\]\s(]+/y);
  if (!scanner.isAtEnd) throw scanner.fault();
  return compiled;
}

function readSegments(scanner: PathScanner, bareName: RegExp): JsonPath {
  const segments: Segment[] = [];
  let scans = false;
  for (let lead; (lead = scanner.take(/\.\.|\.|(?=\[)/y)?.[0]) !== undefined;) {
    const isScan = lead === '..';
    scans ||= isScan;
    if (isScan) segments.push(everyContainer);
    segments.push(readSegment(scanner, bareName, isScan));
  }
  return {
    scans,
    select(node, root, leafToNull) {
      const search = { root, leafToNull };
      let nodes = [node];
      for (let index = 0; index < segments.length; index++) {
        const found: Json[] = [];
        const isLast = index === segments.length - 1;
        for (const one of nodes) segments[index](one, found, search, isLast);
        nodes = found;
      }
      return nodes;
    },
  };
}

function readSegment(scanner: PathScanner, bareName: RegExp, followsScan: boolean): Segment {
  if (scanner.take(/\*|\[\s*\*\s*\]/y)) return everyChild;
  if (scanner.take(/length\(\)/y)) return lengthOf;
  if (!scanner.take(/\[\s*/y)) return member(scanner.require(bareName)[0]);
  const segment = scanner.take(/\?\s*(?=\()/y)
    ? readFilter(scanner, followsScan)
    : (readNames(scanner) ?? readPositions(scanner));
  scanner.require(/\s*\]/y);
  return segment;
}

function childrenOf(node: Json): Iterable<Json> {
  if (node instanceof Map) return node.values();
  return Array.isArray(node) ? node : [];
}

function everyChild(node: Json, found: Json[]): void {
  for (const child of childrenOf(node)) found.push(child);
}

function everyContainer(node: Json, found: Json[]): void {
  if (!(node instanceof Map || Array.isArray(node))) return;
  found.push(node);
  for (const child of childrenOf(node)) everyContainer(child, found);
}

function lengthOf(node: Json, found: Json[]): void {
  if (node instanceof Map) found.push(node.size);
  else if (Array.isArray(node)) found.push(node.length);
}

function member(name: string): Segment {
  return (node, found, { leafToNull }, isLast) => {
    if (!(node instanceof Map)) return;
    const value = node.get(name);
    if (value !== undefined || (isLast && leafToNull)) found.push(value ?? null);
  };
}

/** Several names at the end of a path give one object with those members. */
function readNames(scanner: PathScanner): Segment | undefined {
  const names: string[] = [];
  for (let name; (name = scanner.takeQuoted()) !== undefined; scanner.take(/,/y)) names.push(name);
  const members = names.map(member);
  if (names.length <= 1) return members.at(0);
  return (node, found, search, isLast) => {
    if (!isLast) return members.forEach((one) => one(node, found, search, false));
    if (!(node instanceof Map)) return;
    const kept = names.filter((name) => search.leafToNull || node.has(name));
    found.push(new Map(kept.map((name) => [name, node.get(name) ?? null])));
  };
}

function readPositions(scanner: PathScanner): Segment {
  const slice = scanner.take(/(-?\d+)?\s*:\s*(-?\d+)?/y);
  if (slice) {
    const [start, end] = [Number(slice[1] ?? 0), Number(slice[2] ?? Infinity)];
    return (node, found) => everyChild(Array.isArray(node) ? node.slice(start, end) : null, found);
  }
  const [list] = scanner.require(/-?\d+(\s*,\s*-?\d+)*/y);
  const positions = list.split(',').map(Number);
  return (node, found) => {
    for (const position of positions) {
      const item = Array.isArray(node) ? node.at(position) : undefined;
      if (item !== undefined) found.push(item);
    }
  };
}

/** A scan comes to the items of an array by itself, so they are not tested twice. */
function readFilter(scanner: PathScanner, followsScan: boolean): Segment {
  const test = readCondition(scanner, () => readSegments(scanner, /[^.[\]\s()=!<>&|]+/y));
  return (node, found, { root }) => {
    const candidates = node instanceof Map ? [node] : followsScan ? [] : childrenOf(node);
    for (const candidate of candidates) if (test(candidate, root)) found.push(candidate);
  };
}
