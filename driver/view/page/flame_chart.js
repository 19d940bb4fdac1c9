// Draws a FlameTree from its root downwards, and lets the mouse and the keys move about in it.

import {BoxChart} from 'box_chart.js';
import {addCanvas, element} from 'dom.js';
import {isMatch} from 'flame_tree.js';
import {onKeys} from 'keys.js';
import {greatest} from 'trace.js';

/** @typedef {import('flame_tree.js').Box} Box */
/** @typedef {import('flame_tree.js').FlameTree} FlameTree */

const ROW_HEIGHT = 19;
// A canvas cannot be of any height. Zooming to a box brings up what lies deeper.
const MOST_ROWS = 250;
const ROWS_ABOVE_ZOOM = 10;
// Of the box that is zoomed to.
const LEAST_WIDTH = 1 / 2500;
// Two runs that hardly differ must not look as if they did.
const LEAST_CHANGE_IN_FULL_COLOUR = 0.05;

/**
 * The kernel is blue, and a process's code is warm, with a hue for each module.
 * @param {import('flame_tree.js').Frame} frame
 */
function colourOfName(frame) {
  const hash = (/** @type {string} */ text) =>
    [...text].reduce((bits, letter) => (bits * 31 + letter.charCodeAt(0)) % 9973, 7);
  if (!frame.function) {
    return '#c3ccd8';
  }
  const hue = frame.isKernel ? 208 : 4 + hash(frame.name.split('`')[0]) % 44;
  return `hsl(${hue}, 85%, ${66 + hash(frame.name) % 10}%)`;
}

/** @param {number} change from -1 to 1 */
function colourOfChange(change) {
  const size = Math.min(Math.abs(change), 1);
  return `hsl(${change > 0 ? 5 : 212}, ${92 * Math.sqrt(size)}%, ${88 - 23 * size}%)`;
}

export class FlameChart {
  /**
   * @param {HTMLElement} card
   * @param {FlameTree} tree
   * @param {object} listeners
   * @param {(box: Box) => string} listeners.describe
   * @param {(box: Box) => void} listeners.chosen asks for a zoom
   */
  constructor(card, tree, {describe, chosen}) {
    this.tree = tree;
    this.describe = describe;
    this.zoomed = this.cursor = tree.root;
    this.search = '';
    /** @type {Box[]} */
    this.shown = [];
    this.topRow = 0;
    this.fullChange = 1;
    this.canvas = addCanvas(card, 'Flame graph');
    this.canvas.tabIndex = 0;
    this.holder = /** @type {HTMLElement} */ (this.canvas.parentElement);
    this.holder.classList.add('flame');
    this.caption = element('span', {'aria-live': 'polite'});
    this.outline = this.holder.appendChild(element('div', {class: 'cursor'}, this.caption));
    /** @type {BoxChart<Box>} */
    this.boxChart = new BoxChart(this.canvas, {
      scales: {x: {display: false}, y: {display: false, reverse: true}},
      boxes: () => this.shown.map((box) => this.rectangleOf(box)),
      describe,
      gap: 1,
    });
    this.canvas.addEventListener('click', (event) => {
      this.cursor = this.boxChart.itemAt(event) || this.tree.root;
      chosen(this.cursor);
    });
    this.canvas.addEventListener('focus', () => this.pointAt(this.cursor));
    onKeys(this.canvas, {
      ArrowUp: () => this.moveCursor(this.cursor.parent),
      ArrowDown: () => this.moveCursor(this.shown.find(({parent}) => parent === this.cursor)),
      ArrowLeft: () => this.moveCursor(this.neighbour(-1)),
      ArrowRight: () => this.moveCursor(this.neighbour(1)),
      Enter: () => {
        chosen(this.cursor);
        this.moveCursor(this.cursor);
      },
    });
  }

  /**
   * @param {FlameTree} tree
   * @param {Box} zoomed
   * @param {string} search in lower case
   */
  show(tree, zoomed, search) {
    Object.assign(this, {tree, zoomed, search});
    const within =
      tree.boxesWithin(zoomed, zoomed.width * LEAST_WIDTH, MOST_ROWS - ROWS_ABOVE_ZOOM);
    const bottom = greatest(within, ({depth}) => depth) + 1;
    this.topRow = Math.max(0, bottom - MOST_ROWS);
    this.shown = [...tree.boxesAbove(zoomed).slice(this.topRow), ...within];
    this.fullChange = Math.max(LEAST_CHANGE_IN_FULL_COLOUR,
      greatest(tree.boxesWithin(tree.root, LEAST_CHANGE_IN_FULL_COLOUR / 2, MOST_ROWS),
        (box) => Math.abs(this.changeOf(box))));

    const {chart} = this.boxChart;
    this.holder.style.height = `${(bottom - this.topRow) * ROW_HEIGHT}px`;
    Object.assign(chart.options.scales.x, {min: zoomed.left, max: zoomed.left + zoomed.width});
    Object.assign(chart.options.scales.y, {min: this.topRow, max: bottom});
    chart.update();
    this.pointAt(this.shown.includes(this.cursor) ? this.cursor : zoomed);
  }

  /** @param {Box} box */
  changeOf(box) {
    const shares = this.tree.sharesOf(box);
    return shares[shares.length - 1] - shares[0];
  }

  /** @param {Box} box */
  rectangleOf(box) {
    const {left, width, depth, members} = box;
    const [{frame}] = members;
    const isFaded = this.search ? !members.some((member) => isMatch(member.frame, this.search)) :
      depth < this.zoomed.depth;
    return {
      x0: left,
      x1: left + width,
      y0: depth,
      y1: depth + 1 - 1 / ROW_HEIGHT,
      colour: this.tree.runs.length > 1 ? colourOfChange(this.changeOf(box) / this.fullChange) :
        colourOfName(frame),
      opacity: isFaded ? 0.45 : 1,
      label: box.parent ? this.tree.labelOf(frame) : box.text,
      item: box,
    };
  }

  /**
   * In the cursor's row.
   * @param {number} step
   */
  neighbour(step) {
    const row = this.shown.filter(({depth}) => depth === this.cursor.depth);
    return row[row.indexOf(this.cursor) + step];
  }

  /** @param {Box | undefined} box */
  moveCursor(box) {
    if (box && this.shown.includes(box)) {
      this.pointAt(box);
      this.outline.scrollIntoView({block: 'nearest'});
    }
  }

  /**
   * The outline shows while the keys are in use.
   * @param {Box} box
   */
  pointAt(box) {
    const {zoomed} = this;
    const left = Math.max(0, (box.left - zoomed.left) / zoomed.width);
    this.cursor = box;
    this.caption.textContent = this.describe(box);
    this.outline.style.top = `${(box.depth - this.topRow) * ROW_HEIGHT}px`;
    this.outline.style.setProperty('--left', `${100 * left}%`);
    this.outline.style.setProperty('--width', `${100 * Math.min(1, box.width / zoomed.width)}%`);
  }
}
