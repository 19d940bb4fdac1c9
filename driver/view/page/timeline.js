import {labelledAxis, timeAxis} from 'axes.js';
import {BoxChart} from 'box_chart.js';
import {byId, canvasById} from 'dom.js';
import {formatExactly} from 'format.js';
import {Layout} from 'lanes.js';
import {themeColour} from 'theme.js';
import {timelineBoxes} from 'timeline_boxes.js';
import {drawArrows, drawRange} from 'timeline_marks.js';
import {endOf} from 'trace.js';
import {Zoom} from 'zoom.js';

/** @typedef {import('trace.js').Slice} Slice */
/** @typedef {import('range.js').Bounds} Bounds */

const AXIS_HEIGHT = 26;
const WIDEST_LABEL = 170;
const LETTER_WIDTH = 6.8;
// An edge of a range moves at most this many pixels to where its figures are exact.
const SNAP_DISTANCE = 5;

/**
 * Keeps the end, where the ids are.
 * @param {string} label
 * @param {number} letters
 */
function shortLabel(label, letters) {
  const tail = label.slice(label.search(/[^ /]*$/)).slice(6 - letters);
  return label.length <= letters ? label : `${label.slice(0, letters - tail.length - 2)}… ${tail}`;
}

// The canvas is only as tall as its window. It sticks there, and draws the lanes that a taller
// element below it has scrolled to. The unit of its y axis is the pixel.
export class Timeline {
  /**
   * @param {import('trace.js').Trace} trace
   * @param {object} listeners
   * @param {(slice?: Slice) => void} listeners.selected
   * @param {(bounds?: Bounds) => void} listeners.rangeSelected
   * @param {() => void} listeners.zoomed called at once
   * @param {() => void} listeners.drawn
   */
  constructor(trace, listeners) {
    this.trace = trace;
    this.listeners = listeners;
    this.scroller = byId('lanes');
    this.layout = new Layout(trace);
    /** @type {import('timeline_boxes.js').Emphasis} */
    this.emphasis = {};
    /** @type {import('trace.js').Arrow[]} */
    this.selectedArrows = [];
    this.hasAllArrows = true;
    /** @type {Bounds | undefined} */
    this.bounds = undefined;
    this.boxChart = this.makeChart();
    this.zoom = new Zoom(this.boxChart.chart, trace.data.length, {
      moved: () => this.update(),
      changed: listeners.zoomed,
      clicked: (event) => listeners.selected(this.boxChart.itemAt(event)),
      dragged: (press, move) => this.rangeDrag(press, move),
      draggedDown: (pixels) => this.scroller.scrollBy(0, -pixels),
    }, trace.data.firstEvent);
    this.scroller.style.height = `${this.layout.height + AXIS_HEIGHT + 4}px`;
    this.filterLanes('');
    this.scroller.addEventListener('scroll', () => this.zoom.redraw());
    new ResizeObserver(() => this.zoom.redraw()).observe(this.scroller);
  }

  get labelWidth() {
    return Math.min(WIDEST_LABEL, innerWidth / 4);
  }

  get visibleHeight() {
    return this.scroller.clientHeight - AXIS_HEIGHT;
  }

  /** @returns {BoxChart<Slice>} */
  makeChart() {
    const y = labelledAxis(() => this.layout.shown.map(({label, top, height}) => ({
      // A tall lane keeps its label in sight.
      value: Math.min(Math.max(top, this.scroller.scrollTop) + 11, top + height - 11),
      text: shortLabel(label, Math.round(this.labelWidth / LETTER_WIDTH)),
    })));
    const color = () => themeColour('ink');
    return new BoxChart(canvasById('timeline'), {
      scales: {
        x: {
          ...timeAxis(this.trace.data.length, this.trace.data.timed),
          position: 'top',
          afterFit: (/** @type {ChartScale} */ scale) => {
            Object.assign(scale, {height: AXIS_HEIGHT, paddingRight: 12});
          },
        },
        y: {
          ...y,
          reverse: true,
          ticks: {...y.ticks, autoSkip: false, color, crossAlign: 'far'},
          afterFit: (/** @type {ChartScale} */ scale) => {
            Object.assign(scale, {width: this.labelWidth, paddingTop: 0, paddingBottom: 0});
          },
        },
      },
      boxes: (chart) => timelineBoxes(chart, this.layout.shown, this.emphasis),
      overlay: (chart) => {
        this.hasAllArrows =
          drawArrows(chart, this.layout, this.trace.arrows.values(), this.selectedArrows);
        if (this.bounds) {
          drawRange(chart, this.layout, this.bounds);
        }
      },
      describe: (slice) => this.trace.describe(slice),
      gap: 1,
    });
  }

  update() {
    const {chart} = this.boxChart;
    const {trace, zoom, bounds} = this;
    const top = this.scroller.scrollTop;
    Object.assign(chart.options.scales.y, {min: top, max: top + this.visibleHeight});
    chart.update();
    const isTimed = trace.data.timed;
    byId('window').textContent = [
      isTimed && zoom.isZoomed && `${trace.lengthText(zoom.span)} shown`,
      isTimed && zoom.isZoomed && trace.leftOut > 0 && trace.flagsFor(zoom),
      !this.hasAllArrows && 'zoom in or select something to see its flows',
    ].filter(Boolean).join(' · ');
    byId('range').hidden = !bounds;
    if (bounds) {
      const length = bounds.to - bounds.from;
      byId('range-text').textContent =
        `Range: ${isTimed ? formatExactly(length) : trace.lengthText(length)}, ` +
        `from ${trace.timeText(bounds.from)} to ${trace.timeText(bounds.to)}`;
    }
    this.listeners.drawn();
  }

  /** @param {string} text */
  filterLanes(text) {
    this.layout.filter(text);
    // The canvas takes the height of the window, and this the rest.
    byId('lanes-rest').style.height =
      `max(0px, ${this.layout.height + AXIS_HEIGHT}px - 100%)`;
    this.zoom.redraw();
  }

  /** @param {import('timeline_boxes.js').Emphasis} changes */
  emphasise(changes) {
    const {selection} = Object.assign(this.emphasis, changes);
    this.selectedArrows = selection ? this.trace.arrowsOf(selection) : [];
    this.zoom.redraw();
  }

  /** @param {Bounds | undefined} bounds */
  markRange(bounds) {
    this.bounds = bounds;
    this.zoom.redraw();
  }

  /**
   * Within the trace, and if one is near, between two bins of what is left out.
   * @param {number} time
   */
  snapped(time) {
    const {firstEvent, length, leftOut: {width}} = this.trace.data;
    const pixel = this.zoom.span / this.boxChart.chart.chartArea.width;
    const step = this.trace.leftOut > 0 && width / 2 <= SNAP_DISTANCE * pixel ? width : 1;
    return time >= length ? length :
      Math.min(Math.max(Math.round(time / step) * step, firstEvent), length);
  }

  /**
   * A drag selects a range with Shift, on the axis, on the labels, or when there is nowhere to pan.
   * @param {PointerEvent} press
   * @param {PointerEvent} first its first move
   * @returns {import('zoom.js').Drag | undefined}
   */
  rangeDrag(press, first) {
    const {canvas, chartArea: area, scales: {x, y}} = this.boxChart.chart;
    const placeOf = (/** @type {PointerEvent} */ {clientX, clientY}) => {
      const {left, top} = canvas.getBoundingClientRect();
      return {across: clientX - left, down: clientY - top};
    };
    const [start, next] = [placeOf(press), placeOf(first)];
    const [isOnAxis, isOnLabels] = [start.down < area.top, start.across < area.left];
    const isSideways = Math.abs(next.across - start.across) >= Math.abs(next.down - start.down);
    if (!press.shiftKey && !isOnAxis && !isOnLabels && (this.zoom.isZoomed || !isSideways)) {
      return undefined;
    }
    const before = this.bounds;
    const move = (/** @type {PointerEvent} */ event) => {
      const corners = [start, placeOf(event)];
      const [from, to] = (isOnLabels && !isOnAxis ? [this.zoom.from, this.zoom.to] :
        corners.map(({across}) => x.getValueForPixel(across)).sort((a, b) => a - b))
        .map((time) => this.snapped(time));
      const [top, bottom] = corners.map(({down}) => y.getValueForPixel(down)).sort((a, b) => a - b)
        .map((height) => this.layout.laneAt(height));
      this.markRange({from, to, lanes: top && bottom && !isOnAxis ? [top, bottom] : undefined});
    };
    const end = (/** @type {PointerEvent} */ {type}) => {
      const {bounds} = this;
      this.markRange(before);
      if (type === 'pointerup' && bounds && bounds.to > bounds.from) {
        this.listeners.rangeSelected(bounds);
      }
    };
    return {move, end};
  }

  /** @param {number} height on the y axis */
  scrollTo(height) {
    const place = height - this.scroller.scrollTop;
    if (place < 8 || place > this.visibleHeight - 8) {
      this.scroller.scrollBy(0, place - this.visibleHeight / 2);
    }
  }

  /**
   * Pans, if it is out of sight.
   * @param {Slice} slice
   */
  panTo(slice) {
    const {from, to, span} = this.zoom;
    if (endOf(slice) < from || slice.start > to) {
      this.zoom.show(slice.start - span / 3, span);
    }
  }

  /** @param {Slice} slice */
  zoomTo({start, duration}) {
    const span = duration > 0 ? duration * 4 : this.zoom.span / 8;
    this.zoom.show(start + duration / 2 - span / 2, span);
  }
}
