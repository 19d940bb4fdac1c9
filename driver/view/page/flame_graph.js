// Callers are above their callees, and a frame is as wide as its share of the stacks.

import {BoxChart} from 'box_chart.js';
import {addCanvas, addCard, element, menu, onSearch} from 'dom.js';
import {formatCount, formatPercent} from 'format.js';
import {greatest, sum} from 'trace.js';

const ROW_HEIGHT = 19;
// A canvas cannot be of any height. Clicking a frame brings up what lies deeper.
const MOST_ROWS = 250;
const KERNEL_FRAME = /^(vmlinux`|0xffff[0-9a-f]{12}$)/;

/**
 * @typedef {object} Frame
 * @property {string} name
 * @property {number} weight
 * @property {number} left
 * @property {number} depth
 * @property {boolean} isKernel
 * @property {Frame | undefined} caller
 * @property {Frame[]} callees
 */

/**
 * @param {CallTree} tree
 * @returns {Frame[]} each after its caller
 */
function layOut(tree) {
  /** @type {Frame[]} */
  const frames = [];
  for (const [callerIndex, name, weight] of tree.frames) {
    const caller = frames[callerIndex];
    const depth = caller ? caller.depth + 1 : 0;
    const isKernel = KERNEL_FRAME.test(name) || (depth > 0 && caller.isKernel);
    frames.push(
      {name: caller ? name : 'all', weight, left: 0, depth, isKernel, caller, callees: []});
    if (caller) {
      caller.callees.push(frames[frames.length - 1]);
    }
  }
  for (const frame of frames) {
    let {left} = frame;
    for (const callee of frame.callees.sort((a, b) => b.weight - a.weight)) {
      callee.left = left;
      left += callee.weight;
    }
  }
  return frames;
}

/**
 * The kernel is blue, and a process's code is warm, with a hue for each module.
 * @param {Frame} frame
 */
function colourOf({name, isKernel}) {
  const hash = (/** @type {string} */ text) =>
    [...text].reduce((bits, letter) => (bits * 31 + letter.charCodeAt(0)) % 9973, 7);
  if (!name.includes('`') && !name.startsWith('0x')) {
    return '#c3ccd8';
  }
  const hue = isKernel ? 208 : 4 + hash(name.split('`')[0]) % 44;
  return `hsl(${hue}, 85%, ${66 + hash(name) % 10}%)`;
}

class FlameGraph {
  /**
   * @param {HTMLElement} card
   * @param {HTMLElement} summary
   */
  constructor(card, summary) {
    this.summary = summary;
    this.frames = layOut({folded: 0, frames: [[0, '', 0]]});
    this.focus = this.frames[0];
    this.search = '';
    this.caveat = card.appendChild(element('p', {class: 'caveat'}));
    const canvas = addCanvas(card, 'Flame graph');
    this.holder = /** @type {HTMLElement} */ (canvas.parentElement);
    this.holder.classList.add('flame');
    /** @type {BoxChart<Frame>} */
    this.boxChart = new BoxChart(canvas, {
      scales: {x: {display: false}, y: {display: false, reverse: true}},
      boxes: (chart) => this.boxes(chart),
      describe: ({name, weight}) =>
        `${name}\n${formatCount(weight)} (${formatPercent(weight, this.frames[0].weight)})`,
      gap: 1,
    });
    canvas.addEventListener('click', (event) =>
      this.zoomTo(this.boxChart.itemAt(event) || this.frames[0]));
  }

  /** @param {CallTree} tree */
  show(tree) {
    this.frames = layOut(tree);
    this.caveat.textContent = tree.folded === 0 ? '' : 'Thinned: the narrowest frames count as ' +
      `their callers, for up to ${formatPercent(tree.folded, this.frames[0].weight)} of the total.`;
    this.zoomTo(this.frames[0]);
  }

  /** @param {Frame} frame */
  zoomTo(frame) {
    this.focus = frame;
    const depth = greatest(this.frames, (each) => each.depth) + 1;
    const rows = Math.min(depth, MOST_ROWS);
    const top = Math.max(0, Math.min(frame.depth - 10, depth - rows));
    this.holder.style.height = `${rows * ROW_HEIGHT}px`;
    const {scales} = this.boxChart.chart.options;
    Object.assign(scales.x, {min: frame.left, max: frame.left + (frame.weight || 1)});
    Object.assign(scales.y, {min: top, max: top + rows});
    this.find(this.search);
  }

  /** @param {string} text */
  find(text) {
    this.search = text;
    const total = this.frames[0].weight;
    // A recursive function counts once.
    const covered = new Set();
    const outermost = this.frames.filter((frame) => {
      const isWithin = covered.has(frame.caller);
      if (isWithin || this.matches(frame)) {
        covered.add(frame);
      }
      return covered.has(frame) && !isWithin;
    });
    const found = formatPercent(sum(outermost, (frame) => frame.weight), total);
    this.summary.textContent = `${formatCount(total)} in all${text && ` · ${found} match`}`;
    this.boxChart.chart.update();
  }

  /** @param {Frame} frame */
  matches({name}) {
    return this.search !== '' && name.toLowerCase().includes(this.search);
  }

  /**
   * @param {Chart} chart
   * @returns {Iterable<import('box_chart.js').Box<Frame>>}
   */
  * boxes({scales: {x}, chartArea}) {
    const narrowest = 0.5 * (x.max - x.min) / chartArea.width;
    for (const frame of this.frames) {
      const {name, left, weight, depth} = frame;
      if (weight >= narrowest && left < x.max && left + weight > x.min) {
        const isFaded = this.search ? !this.matches(frame) : depth < this.focus.depth;
        yield {
          x0: left,
          x1: left + weight,
          y0: depth,
          y1: depth + 1 - 1 / ROW_HEIGHT,
          colour: colourOf(frame),
          opacity: isFaded ? 0.35 : 1,
          label: name.replace(/^[^`]*`(?!0x)/, ''),
          item: frame,
        };
      }
    }
  }
}

/**
 * Adds a card with one of the trees, and a menu of the others.
 * @param {HTMLElement} parent
 * @param {string} title
 * @param {{title: string, tree: CallTree}[]} flames
 */
export function addFlameGraph(parent, title, flames) {
  const summary = element('span', {class: 'quiet'});
  const search = element('input', {type: 'search', placeholder: 'Find a function'});
  const choices = menu('Probe', flames.map((flame) => flame.title), (index) =>
    graph.show(flames[index].tree));
  const card = addCard(parent, title, summary,
    element('span', {class: 'hint'}, 'Click a frame to zoom'), choices, search);
  card.classList.add('wide');
  const graph = new FlameGraph(card, summary);
  onSearch(search, (text) => graph.find(text));
  graph.show(flames[0].tree);
}

/**
 * @param {HTMLElement} tab
 * @param {TraceData['flames']} flames
 */
export function showFlamesTab(tab, flames) {
  const isSampled = (/** @type {string} */ title) => Number(title.startsWith('profile:'));
  const sorted = [...flames].sort((a, b) =>
    isSampled(b.title) - isSampled(a.title) || b.tree.frames[0][2] - a.tree.frames[0][2]);
  addFlameGraph(tab, flames.length > 1 ? 'Stacks' : `Stacks of ${flames[0].title}`, sorted);
}
