// A Chart.js plugin for labelled rectangles, as in a timeline, a flame graph or a heat map.
// Chart.js gives the axes and the layout. Its own bars have no labels, and are too slow by the
// ten thousand.

import {showTooltip} from 'dom.js';
import {shorten} from 'format.js';
import {FONT, themeColour} from 'theme.js';

const LETTER_WIDTH = 6.4;
const CLICK_MARGIN = 3;

/**
 * In the units of the axes. One without an item is a backdrop.
 * @template Item
 * @typedef {{x0: number, x1: number, y0: number, y1: number, colour: string, opacity?: number,
 *   label?: string | ((letters: number) => string), minWidth?: number, isOutlined?: boolean,
 *   item?: Item}} Box
 */

/** @typedef {{left: number, top: number, width: number, height: number}} Rectangle */

/**
 * @template Item
 * @typedef {object} BoxSource
 * @property {object} scales
 * @property {(chart: Chart) => Iterable<Box<Item>>} boxes asked anew for each drawing
 * @property {(item: Item) => string} describe
 * @property {number} [gap] pixels between neighbours that are wide enough to spare them
 * @property {(chart: Chart) => void} [overlay] draws over the boxes
 */

/** @template Item */
export class BoxChart {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {BoxSource<Item>} source
   */
  constructor(canvas, source) {
    this.source = source;
    /** @type {{rectangle: Rectangle, item: Item}[]} */
    this.drawn = [];
    this.chart = new Chart(canvas, {
      type: 'scatter',
      options: {events: [], scales: source.scales, layout: {autoPadding: false}},
      plugins: [{id: 'boxes', beforeDatasetsDraw: this.draw.bind(this)}],
    });
    canvas.addEventListener('mousemove', (event) => {
      const item = event.buttons ? undefined : this.itemAt(event);
      showTooltip(event, item === undefined ? '' : source.describe(item));
    });
    canvas.addEventListener('mouseleave', (event) => showTooltip(event, ''));
  }

  /**
   * The item under the pointer, or else a narrow one beside it.
   * @param {MouseEvent} event
   */
  itemAt({offsetX: x, offsetY: y}) {
    let nearest;
    let least = CLICK_MARGIN;
    for (const {rectangle: {left, top, width, height}, item} of this.drawn) {
      const distance = Math.max(0, left - x, x - left - width);
      if (y >= top && y <= top + height && distance <= least) {
        least = distance;
        nearest = item;
      }
    }
    return nearest;
  }

  /** @param {Chart} chart */
  draw(chart) {
    const {ctx, chartArea: area} = chart;
    const outlined = [];
    this.drawn = [];
    ctx.save();
    ctx.beginPath();
    ctx.rect(area.left, area.top, area.width, area.height);
    ctx.clip();
    ctx.font = `11px ${FONT}`;
    ctx.textBaseline = 'middle';
    for (const box of this.source.boxes(chart)) {
      const rectangle = place(box, chart, box.item === undefined ? 0 : this.source.gap || 0);
      paint(ctx, box, rectangle);
      if (box.item !== undefined) {
        this.drawn.push({rectangle, item: box.item});
      }
      if (box.isOutlined) {
        outlined.push(rectangle);
      }
    }
    ctx.globalAlpha = 1;
    ctx.lineWidth = 2;
    ctx.strokeStyle = themeColour('ink');
    for (const {left, top, width, height} of outlined) {
      ctx.strokeRect(left - 1, top - 1, width + 2, height + 2);
    }
    if (this.source.overlay) {
      this.source.overlay(chart);
    }
    ctx.restore();
  }
}

/**
 * @param {Box<unknown>} box
 * @param {Chart} chart
 * @param {number} gap
 * @returns {Rectangle}
 */
function place(box, {scales: {x, y}, chartArea: area}, gap) {
  const left = Math.round(Math.max(x.getPixelForValue(box.x0), area.left - 4));
  const width = Math.round(Math.min(x.getPixelForValue(box.x1), area.right + 4)) - left;
  const ends = [box.y0, box.y1].map((end) => Math.round(y.getPixelForValue(end)));
  return {
    left,
    top: Math.min(...ends),
    width: Math.max(width > 3 ? width - gap : width, box.minWidth || 1),
    height: Math.abs(ends[1] - ends[0]),
  };
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Box<unknown>} box
 * @param {Rectangle} rectangle
 */
function paint(ctx, box, {left, top, width, height}) {
  ctx.globalAlpha = box.opacity === undefined ? 1 : box.opacity;
  ctx.fillStyle = box.colour;
  ctx.fillRect(left, top, width, height);
  const letters = Math.floor((width - 8) / LETTER_WIDTH);
  if (box.label && letters >= 3) {
    ctx.globalAlpha = Math.min(1, 2 * ctx.globalAlpha);
    ctx.fillStyle = '#10161f';
    const label = typeof box.label === 'string' ? box.label : box.label(letters);
    ctx.fillText(shorten(label, letters), left + 6, top + height / 2 + 0.5, width - 8);
  }
}
