// The flame graphs of a range, made from the slices that are on the page.

import {byId, element} from 'dom.js';
import {parseFields} from 'fields.js';
import {addFlameGraph} from 'flame_graph.js';
import {endOf, FAMILY_TITLES, isPoint} from 'trace.js';

/** @typedef {import('trace.js').Slice} Slice */
/** @typedef {import('range.js').TimeRange} TimeRange */

const NESTING_FAMILIES = ['pair', 'span', 'function', 'syscall', 'interrupt'];

class TreeBuilder {
  constructor() {
    /** @type {CallTree['frames']} their weights are without their callees' */
    this.frames = [[0, '', 0]];
    /** @type {Map<string, number>} */
    this.places = new Map();
    /** @type {Set<import('trace.js').Kind>} */
    this.kinds = new Set();
  }

  /**
   * @param {number} caller
   * @param {string} name
   * @param {number} isLabel 1 for a thread
   */
  frame(caller, name, isLabel = 0) {
    const key = `${caller} ${name}`;
    const place = this.places.get(key) || this.frames.push([caller, name, 0, isLabel]) - 1;
    this.places.set(key, place);
    return place;
  }

  /**
   * @param {Slice} slice
   * @param {number} frame
   * @param {number} weight
   */
  add({kind}, frame, weight) {
    this.kinds.add(kind);
    this.frames[frame][2] += weight;
  }

  /** @returns {CallTree} */
  finish() {
    const {frames} = this;
    for (let index = frames.length - 1; index > 0; --index) {
      frames[frames[index][0]][2] += frames[index][2];
    }
    return {folded: 0, frames};
  }
}

/**
 * A tree for each kind of event that has stacks, and for each end of each family of intervals.
 * @param {TimeRange} range
 */
function stackTrees(range) {
  /** @type {Map<string, TreeBuilder>} */
  const trees = new Map();
  for (const slice of range.slices.filter(({fields}) => fields.includes('stack\t'))) {
    const {family, category, name} = slice.kind;
    parseFields(slice.fields).forEach((list, isEnd) => {
      const fields = new Map(list);
      const frames = [fields.get('stack'), fields.get('ustack')].join('\n').split('\n')
        .filter(Boolean);
      const time = isEnd ? endOf(slice) : slice.start;
      if (frames.length > 0 && time >= range.opens && time < range.closes) {
        const title = family === 'event' ? `Stacks of ${category}:${name}` :
          `${FAMILY_TITLES.get(family)}: stacks at the ${isEnd ? 'end' : 'start'}`;
        const tree = trees.get(title) || new TreeBuilder();
        trees.set(title, tree);
        const leaf = frames.reduceRight(
          (caller, frame) => tree.frame(caller, frame.replace(/\+0x[0-9a-f]+/, '')),
          tree.frame(0, slice.track.name, 1));
        tree.add(slice, leaf, Math.max(0, Number(fields.get('args->weight') || 1) || 0));
      }
    });
  }
  const isSampled = (/** @type {string} */ title) => Number(title.includes(' profile:'));
  return [...trees].sort(([a], [b]) => isSampled(b) - isSampled(a));
}

/**
 * Each interval lies under those around it, or under its parent.
 * @param {TimeRange} range
 */
function intervalTree(range) {
  const tree = new TreeBuilder();
  /** @type {Map<import('trace.js').Track, {frame: number, end: number}[]>} */
  const open = new Map();
  /** @type {Map<Slice, number>} */
  const spanFrames = new Map();
  for (const slice of range.slices.filter((each) => !isPoint(each))) {
    const {kind, track, start} = slice;
    if (kind.hasParents) {
      const caller = spanFrames.get(range.trace.parentOf(slice) || slice) || 0;
      const frame = tree.frame(caller, `${kind.name} (${kind.category})`);
      spanFrames.set(slice, frame);
      tree.add(slice, frame, range.selfOf(slice));
    } else if (!slice.isAsync && NESTING_FAMILIES.includes(kind.family)) {
      const stack = open.get(track) || [{frame: tree.frame(0, track.name, 1), end: Infinity}];
      open.set(track, stack);
      while (stack[stack.length - 1].end <= start) {
        stack.pop();
      }
      const outer = stack[stack.length - 1];
      const end = Math.min(endOf(slice), outer.end);
      const frame = tree.frame(outer.frame, kind.name);
      const weight = range.overlap(start, end - start);
      tree.add(slice, frame, weight);
      tree.add(slice, outer.frame, stack.length > 1 ? -weight : 0);
      stack.push({frame, end});
    }
  }
  return tree;
}

/** @type {{destroy: () => void} | undefined} */
let shown;

/**
 * @param {TimeRange} range
 * @param {string} title
 */
export function showRangeFlames(range, title) {
  const intervals = intervalTree(range);
  const trees = stackTrees(range);
  // Samples say more than intervals, and those more than the stacks of other events.
  if (range.trace.data.timed && intervals.kinds.size > 0) {
    const samples = trees.filter(([name]) => name.includes(' profile:')).length;
    trees.splice(samples, 0, ['Time in intervals', intervals]);
  }
  const flames = trees.map(([name, tree]) => ({
    title: `${name}${[...tree.kinds].some((kind) => range.thinned.has(kind)) ? ' (thinned)' : ''}`,
    tree: tree.finish(),
    unit: tree === intervals ? /** @type {const} */ ('ns') : undefined,
  }));
  if (shown) {
    shown.destroy();
  }
  const holder = byId('range-flame');
  holder.replaceChildren(flames.length > 0 ? '' :
    element('p', {class: 'quiet'}, 'There are no stacks and no intervals here.'));
  shown = flames.length === 0 ? undefined :
    addFlameGraph(holder, flames.length > 1 ? title : `${title}: ${flames[0].title}`, flames);
  byId('flame-caveats').textContent = !flames.some((flame) => flame.title.endsWith('(thinned)')) ?
    '' : 'Not exact: a thinned graph has only what is drawn. ' +
    `For all of it, run dtq view with ${range.trace.flagsFor(range)}`;
}
