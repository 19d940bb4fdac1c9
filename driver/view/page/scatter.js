// Each interval's duration against its start.

import {durationAxis, octavesOf, timeAxis} from 'axes.js';
import {byId, canvasById} from 'dom.js';
import {themeColour} from 'theme.js';
import {Zoom} from 'zoom.js';

/** @typedef {import('trace.js').Slice} Slice */
/** @typedef {{x: number, y: number, slice: Slice}} Point */

// Points that fall in one square of this many pixels would hide one another.
const CELL = 2.5;

export class Scatter {
  /**
   * @param {import('trace.js').Trace} trace
   * @param {Zoom} timelineZoom its window is shaded
   * @param {(slice: Slice) => void} selected
   */
  constructor(trace, timelineZoom, selected) {
    this.timelineZoom = timelineZoom;
    /** @type {Slice[]} */
    this.slices = [];
    /** @type {Slice | undefined} */
    this.selection = undefined;
    const label = (/** @type {{raw: Point}} */ {raw}) => trace.describe(raw.slice).split('\n');
    const isFirst = (/** @type {unknown} */ _point, /** @type {number} */ index) => index === 0;
    this.chart = new Chart(canvasById('scatter'), {
      type: 'scatter',
      options: {
        parsing: false,
        layout: {autoPadding: false, padding: {top: 8}},
        elements: {point: {radius: 2, hoverRadius: 4, hitRadius: 4, borderWidth: 0}},
        interaction: {mode: 'nearest', intersect: true},
        plugins: {tooltip: {callbacks: {label}, filter: isFirst}},
        scales: {
          x: {...timeAxis(trace.data.length, true), title: {display: true, text: 'start'}},
          y: durationAxis(true),
        },
      },
      plugins: [{
        id: 'selection',
        beforeDatasetsDraw: this.shadeWindow.bind(this),
        afterDatasetsDraw: this.ringSelection.bind(this),
      }],
    });
    this.zoom = new Zoom(this.chart, trace.data.length, {
      moved: () => this.update(),
      clicked: (event) => {
        const [hit] =
          this.chart.getElementsAtEventForMode(event, 'nearest', {intersect: true}, true);
        if (hit) {
          selected(this.chart.data.datasets[hit.datasetIndex].data[hit.index].slice);
        }
      },
    }, trace.data.firstEvent);
    this.chart.canvas.addEventListener('dblclick', () => this.zoom.showAll());
    new ResizeObserver(() => this.zoom.redraw()).observe(this.chart.canvas);
  }

  /**
   * @param {Slice[]} slices the longest first
   * @param {{min: number, max: number}} octaves
   */
  show(slices, octaves) {
    this.slices = slices;
    Object.assign(this.chart.options.scales.y, octaves);
    this.zoom.redraw();
  }

  /** @param {Slice | undefined} slice */
  select(slice) {
    this.selection = slice;
    this.chart.draw();
  }

  update() {
    const {from, to, span} = this.zoom;
    const {min, max} = this.chart.options.scales.y;
    const {clientWidth, clientHeight} = this.chart.canvas;
    const taken = new Set();
    /** @type {Map<string, Point[]>} */
    const byColour = new Map();
    for (const slice of this.slices.filter(({start}) => start >= from && start <= to)) {
      const y = octavesOf(slice.duration);
      const column = Math.floor((slice.start - from) / span * clientWidth / CELL);
      const row = Math.floor((y - min) / (max - min) * clientHeight / CELL);
      const cell = column * clientHeight + row;
      if (!taken.has(cell)) {
        taken.add(cell);
        const points = byColour.get(slice.kind.colour) || [];
        points.push({x: slice.start, y, slice});
        byColour.set(slice.kind.colour, points);
      }
    }
    this.chart.data.datasets = [...byColour].map(([colour, points]) =>
      ({backgroundColor: `${colour}d0`, clip: false, data: points.sort((a, b) => a.x - b.x)}));
    this.chart.update();
  }

  /**
   * The shade is an element, so that the points need not be drawn again as the timeline moves.
   * @param {Chart} chart
   */
  shadeWindow({chartArea: area, scales: {x}}) {
    const {from, to, isZoomed} = this.timelineZoom;
    const shade = byId('scatter-shade');
    shade.hidden = !area || !isZoomed || to < x.min || from > x.max;
    if (!shade.hidden) {
      const left = x.getPixelForValue(Math.max(from, x.min));
      const width = Math.max(2, x.getPixelForValue(Math.min(to, x.max)) - left);
      shade.style.cssText =
        `left: ${left}px; top: ${area.top}px; width: ${width}px; height: ${area.height}px`;
    }
  }

  /** @param {Chart} chart */
  ringSelection({ctx, scales: {x, y}}) {
    const slice = this.selection;
    if (slice && slice.start >= x.min && slice.start <= x.max && this.slices.includes(slice)) {
      ctx.save();
      ctx.strokeStyle = themeColour('ink');
      ctx.lineWidth = 2;
      ctx.beginPath();
      ctx.arc(x.getPixelForValue(slice.start), y.getPixelForValue(octavesOf(slice.duration)), 6, 0,
        2 * Math.PI);
      ctx.stroke();
      ctx.restore();
    }
  }
}
