// The boxes of a flame graph, from the call tree of one run, or from those of an old and a new one.

import {sum} from 'trace.js';

const KERNEL_FRAME = /^(vmlinux`|0xffff[0-9a-f]{12}$)/;
// As in "app`square [inlined] at /src/app.c:3".
const FRAME_PARTS = /^((?:[^`]*`)?(.*?))( \[inlined\])?(?: at (.*:\d+))?$/s;

/**
 * @typedef {object} Frame
 * @property {string} text the whole of it
 * @property {string} name with its module
 * @property {string} function empty for the root, and for a label such as a thread's name
 * @property {string} location the file and the line, or empty
 * @property {boolean} isKernel
 * @property {number} run which of the trees it is from
 * @property {number} weight
 * @property {number} self the weight without its callees'
 * @property {Frame | undefined} caller
 * @property {Frame[]} callees
 */

/**
 * Frames that look alike in one place of the graph.
 * @typedef {object} Box
 * @property {string} text
 * @property {{frame: Frame, weight: number}[]} members
 * @property {number[]} weights for each run
 * @property {number} left as a part of the whole, like the width
 * @property {number} width
 * @property {number} depth
 * @property {Box | undefined} parent
 * @property {Box[]} [children] made when they are first asked for
 */

/**
 * @param {CallTree} tree
 * @param {number} run
 * @returns {Frame[]} each after its caller
 */
export function readFrames(tree, run) {
  /** @type {Frame[]} */
  const frames = [];
  for (const [callerIndex, text, weight, isLabel] of tree.frames) {
    const caller = frames[callerIndex];
    const [, name, called, , location = ''] =
      caller && !isLabel ? FRAME_PARTS.exec(text) || [] : [text, text, ''];
    const isKernel = KERNEL_FRAME.test(name) || Boolean(caller && caller.isKernel);
    /** @type {Frame} */
    const frame = {text, name, function: called, location, isKernel, run, weight, self: weight,
      caller, callees: []};
    frames.push(frame);
    if (caller) {
      caller.callees.push(frame);
      caller.self -= weight;
    }
  }
  return frames;
}

/**
 * The function without its module, unless that would leave only an address or nothing.
 * @param {Frame} frame
 */
export function shortName(frame) {
  return !frame.function || frame.function.startsWith('0x') ? frame.name : frame.function;
}

/**
 * The module and the file count only for a search that has a backtick.
 * @param {Frame} frame
 * @param {string} search in lower case
 */
export function isMatch(frame, search) {
  const text = frame.function && search.includes('`') ? frame.text : frame.function;
  return search !== '' && text.toLowerCase().includes(search);
}

/**
 * Of the stacks that have a match. Each counts once, however many it has.
 * @param {Frame[]} frames
 * @param {string} search
 */
export function weightOfMatches(frames, search) {
  const covered = new Set();
  for (const frame of frames) {
    if (covered.has(frame.caller) || isMatch(frame, search)) {
      covered.add(frame);
    }
  }
  return sum([...covered], (frame) => frame.self);
}

/**
 * By short name. A recursive function's total counts each stack once.
 * @param {Frame[]} frames
 */
export function weighFunctions(frames) {
  /** @type {Map<string, {self: number, total: number}>} */
  const functions = new Map();
  for (const frame of frames.filter((each) => each.function)) {
    const name = shortName(frame);
    let outer = frame.caller;
    while (outer && !(outer.function === frame.function && shortName(outer) === name)) {
      outer = outer.caller;
    }
    const {self, total} = functions.get(name) || {self: 0, total: 0};
    functions.set(name, {self: self + frame.self, total: total + (outer ? 0 : frame.weight)});
  }
  return functions;
}

export class FlameTree {
  /**
   * @param {Frame[][]} runs
   * @param {boolean} isBottomUp the innermost functions come first, with their callers below
   * @param {boolean} showsLines
   */
  constructor(runs, isBottomUp, showsLines) {
    this.runs = runs;
    this.isBottomUp = isBottomUp;
    this.showsLines = showsLines;
    this.totals = runs.map(([root]) => root.weight);
    const members = runs.map(([frame]) => ({frame, weight: frame.weight}));
    /** @type {Box} */
    this.root =
      {text: 'all', members, weights: this.totals, left: 0, width: 1, depth: 0, parent: undefined};
  }

  /**
   * Two builds of a program may differ in their names and folders, so there those do not count.
   * @param {Frame} frame
   */
  textOf(frame) {
    if (this.runs.length > 1) {
      return this.labelOf(frame);
    }
    return this.showsLines ? frame.text : frame.name;
  }

  /** @param {Frame} frame */
  labelOf(frame) {
    const rest = this.showsLines ? frame.text.slice(frame.name.length) : '';
    return shortName(frame) + rest.replace(/ at .*\//s, ' at ');
  }

  /** @param {Box} box */
  sharesOf({weights}) {
    return weights.map((weight, run) => weight / (this.totals[run] || 1));
  }

  /**
   * @param {Box} box
   * @returns {Box['members']}
   */
  membersBelow({members, parent}) {
    if (!this.isBottomUp) {
      return members.flatMap(({frame}) =>
        frame.callees.map((callee) => ({frame: callee, weight: callee.weight})));
    }
    if (!parent) {
      return this.runs.flat().filter(({caller}) => caller)
        .map((frame) => ({frame, weight: frame.self}));
    }
    return members.flatMap(({frame: {caller}, weight}) =>
      caller && caller.caller ? [{frame: caller, weight}] : []);
  }

  /**
   * The widest first. Of two runs, a box is as wide as the mean of its shares.
   * @param {Box} parent
   */
  childrenOf(parent) {
    if (parent.children) {
      return parent.children;
    }
    /** @type {Map<string, Box>} */
    const boxes = new Map();
    for (const member of this.membersBelow(parent).filter(({weight}) => weight > 0)) {
      const text = this.textOf(member.frame);
      const key = `${Number(!member.frame.function)}${text}`;
      const box = boxes.get(key) || {text, members: [], weights: this.totals.map(() => 0),
        left: 0, width: 0, depth: parent.depth + 1, parent};
      boxes.set(key, box);
      box.members.push(member);
      box.weights[member.frame.run] += member.weight;
    }
    const runs = this.totals.filter(Boolean).length;
    boxes.forEach((box) => box.width = sum(this.sharesOf(box), (share) => share) / runs);
    parent.children = [...boxes.values()].sort((a, b) => b.width - a.width);
    let {left} = parent;
    for (const box of parent.children) {
      box.left = left;
      left += box.width;
    }
    return parent.children;
  }

  /**
   * The box and what lies below it, each after its parent.
   * @param {Box} top
   * @param {number} leastWidth
   * @param {number} rows
   */
  boxesWithin(top, leastWidth, rows) {
    const boxes = [top];
    for (const box of boxes) {
      if (box.depth + 1 < top.depth + rows) {
        boxes.push(...this.childrenOf(box).filter(({width}) => width >= leastWidth));
      }
    }
    return boxes;
  }

  /**
   * From the root down to the box's parent.
   * @param {Box} box
   */
  boxesAbove(box) {
    const boxes = [];
    for (let above = box.parent; above; above = above.parent) {
      boxes.push(above);
    }
    return boxes.reverse();
  }

  /**
   * The place of each box on the way among its siblings, as in "0.2.1".
   * @param {Box} box
   */
  pathOf(box) {
    const above = this.boxesAbove(box);
    return above.map((parent, depth) => this.childrenOf(parent).indexOf(above[depth + 1] || box))
      .join('.');
  }

  /**
   * The root if there is no such box.
   * @param {string} path
   */
  boxAt(path) {
    let box = this.root;
    for (const place of path.match(/\d+/g) || []) {
      box = this.childrenOf(box)[Number(place)];
      if (!box) {
        return this.root;
      }
    }
    return box;
  }
}
