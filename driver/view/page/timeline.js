import {labelledAxis, timeAxis} from 'axes.js';
import {BoxChart} from 'box_chart.js';
import {byId, canvasById, onSearch} from 'dom.js';
import {formatDuration} from 'format.js';
import {makeLanes} from 'lanes.js';
import {themeColour} from 'theme.js';
import {Shape} from 'trace.js';
import {Zoom} from 'zoom.js';

/** @typedef {import('trace.js').Slice} Slice */
/** @typedef {import('lanes.js').Lane} Lane */
/** @typedef {import('lanes.js').Row} Row */
/** @typedef {import('box_chart.js').Box<Slice>} Box */

const AXIS_HEIGHT = 26;
const LABEL_WIDTH = 170;
const LABEL_LETTERS = 25;
const FADED = 0.25;

/**
 * Keeps the end, where the ids are.
 * @param {string} label
 */
function shortLabel(label) {
  const tail = label.slice(label.lastIndexOf(' ') + 1);
  const room = Math.max(LABEL_LETTERS - tail.length - 2, 6);
  return label.length <= LABEL_LETTERS ? label : `${label.slice(0, room)}… ${tail}`;
}

// The canvas is only as tall as its window. It sticks there, and draws the lanes that a taller
// element below it has scrolled to. The unit of its y axis is the pixel.
export class Timeline {
  /**
   * @param {import('trace.js').Trace} trace
   * @param {{selected: (slice?: Slice) => void, moved: () => void}} listeners
   */
  constructor(trace, listeners) {
    this.trace = trace;
    this.listeners = listeners;
    this.scroller = byId('lanes');
    this.allLanes = makeLanes(trace);
    /** @type {{lane: Lane, top: number}[]} */
    this.lanes = [];
    /** @type {Slice | undefined} */
    this.selection = undefined;
    /** @type {import('trace.js').Kind | undefined} */
    this.emphasis = undefined;
    this.boxChart = this.makeChart();
    this.zoom = new Zoom(this.boxChart.chart, trace.data.length, {
      moved: () => this.update(),
      clicked: (event) => listeners.selected(this.boxChart.itemAt(event)),
      draggedDown: (pixels) => this.scroller.scrollBy(0, -pixels),
    });
    this.filterLanes('');
    this.scroller.style.height = `${this.height + AXIS_HEIGHT + 4}px`;
    this.listen();
  }

  get height() {
    const last = this.lanes[this.lanes.length - 1];
    return last ? last.top + last.lane.height : 0;
  }

  /** @returns {BoxChart<Slice>} */
  makeChart() {
    const labels = () => this.lanes.map(({lane, top}) => {
      // A tall lane keeps its label in sight.
      const lowest = top + lane.height - 11;
      const value = Math.min(Math.max(top, this.scroller.scrollTop) + 11, lowest);
      return {value, text: shortLabel(lane.label)};
    });
    const y = labelledAxis(labels);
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
          ticks: {...y.ticks, autoSkip: false, color: themeColour('ink'), crossAlign: 'far'},
          afterFit: (/** @type {ChartScale} */ scale) => {
            Object.assign(scale, {width: LABEL_WIDTH, paddingTop: 0, paddingBottom: 0});
          },
        },
      },
      boxes: (chart) => this.boxes(chart),
      describe: (slice) => this.trace.describe(slice),
      gap: 1,
    });
  }

  listen() {
    const {zoom} = this;
    this.scroller.addEventListener('scroll', () => zoom.redraw());
    new ResizeObserver(() => zoom.redraw()).observe(this.scroller);
    onSearch(byId('lane-filter'), (text) => this.filterLanes(text));
    byId('zoom-in').addEventListener('click', () => zoom.scale(1 / 2));
    byId('zoom-out').addEventListener('click', () => zoom.scale(2));
    byId('zoom-all').addEventListener('click', () => zoom.showAll());
    byId('timeline').addEventListener('dblclick', () => this.zoomToSelection());
    const keys = new Map([
      ['w', () => zoom.scale(2 / 3)],
      ['s', () => zoom.scale(3 / 2)],
      ['a', () => zoom.pan(-0.15)],
      ['d', () => zoom.pan(0.15)],
      ['f', () => this.zoomToSelection()],
    ]);
    document.addEventListener('keydown', (event) => {
      const action = keys.get(event.key);
      const isTyping = event.target instanceof HTMLInputElement;
      if (action && !isTyping && !event.ctrlKey && !event.metaKey && this.scroller.offsetParent) {
        action();
      }
    });
  }

  /** @param {string} text */
  filterLanes(text) {
    let top = 0;
    this.lanes = [];
    for (const lane of this.allLanes.filter(({label}) => label.toLowerCase().includes(text))) {
      this.lanes.push({lane, top});
      top += lane.height;
    }
    this.zoom.redraw();
  }

  update() {
    const {chart} = this.boxChart;
    const visible = this.scroller.clientHeight - AXIS_HEIGHT;
    byId('lanes-rest').style.height = `${Math.max(0, this.height - visible)}px`;
    const top = this.scroller.scrollTop;
    Object.assign(chart.options.scales.y, {min: top, max: top + visible});
    chart.update();
    byId('window').textContent = this.windowText();
    this.listeners.moved();
  }

  /** In a thinned trace, it tells how to make a page of just this part. */
  windowText() {
    const {from, to, span, isZoomed} = this.zoom;
    const {timed, origin} = this.trace.data;
    if (!timed || !isZoomed) {
      return '';
    }
    const bound = (/** @type {number} */ time) => {
      const digits = String(BigInt(origin) + BigInt(time)).padStart(10, '0');
      return `@${digits.slice(0, -9)}.${digits.slice(-9)}`;
    };
    const flags = `--from ${bound(Math.floor(from))} --to ${bound(Math.ceil(to))}`;
    return `${formatDuration(span)} shown${this.trace.leftOut > 0 ? ` · ${flags}` : ''}`;
  }

  /** @param {import('trace.js').Kind | undefined} kind the others fade */
  emphasise(kind) {
    this.emphasis = kind;
    this.zoom.redraw();
  }

  /** @param {Slice | undefined} slice */
  select(slice) {
    this.selection = slice;
    this.zoom.redraw();
  }

  zoomToSelection() {
    if (this.selection) {
      const {start, duration} = this.selection;
      const span = duration > 0 ? duration * 4 : this.zoom.span / 8;
      this.zoom.show(start + duration / 2 - span / 2, span);
    }
  }

  /** Zooms and scrolls to the selection. */
  revealSelection() {
    const {selection, scroller} = this;
    const holdsIt = (/** @type {Row} */ row) => row.slices.some((slice) => slice === selection);
    const find = () => this.lanes.find(({lane}) => !lane.isCpu && lane.rows.some(holdsIt));
    if (!find()) {
      /** @type {HTMLInputElement} */ (byId('lane-filter')).value = '';
      this.filterLanes('');
      this.update();
    }
    const {lane, top} = /** @type {{lane: Lane, top: number}} */ (find());
    const place = top + /** @type {Row} */ (lane.rows.find(holdsIt)).top - scroller.scrollTop;
    const visible = scroller.clientHeight - AXIS_HEIGHT;
    if (place < 0 || place > visible - 20) {
      scroller.scrollBy(0, place - visible / 2);
    }
    this.zoomToSelection();
  }

  /**
   * @param {Chart} chart
   * @returns {Iterable<Box>}
   */
  * boxes({scales: {x, y}, chartArea}) {
    const [rule, thinned] = [themeColour('rule'), themeColour('thinned')];
    const pixel = (x.max - x.min) / chartArea.width;
    for (const {lane, top} of this.lanes) {
      const bottom = top + lane.height;
      if (bottom < y.min || top > y.max) {
        continue;
      }
      yield {x0: x.min, x1: x.max, y0: bottom - 1, y1: bottom, colour: rule};
      for (const [x0, x1] of runsOf(lane.leftOut, x)) {
        yield {x0, x1, y0: top + 1, y1: bottom - 2, colour: thinned, opacity: 0.2};
      }
      for (const row of lane.rows) {
        for (const slice of this.visibleSlices(row, x, pixel)) {
          yield this.boxOf(slice, row, lane, top);
        }
      }
    }
  }

  /**
   * Of the slices that lie within one pixel, it takes the one that matters most.
   * @param {Row} row
   * @param {ChartScale} range
   * @param {number} pixel its width in time
   */
  visibleSlices(row, range, pixel) {
    const weight = (/** @type {Slice} */ slice) => slice === this.selection ?
      Infinity : slice.duration + (slice.kind === this.emphasis ? this.trace.data.length : 0);
    /** @type {Slice[]} */
    const visible = [];
    let lastColumn = NaN;
    for (const slice of row.slices) {
      const length = row.style === 'tick' ? 0 : slice.duration;
      if (slice.start > range.max || slice.start + length < range.min) {
        continue;
      }
      const column = length < pixel ? Math.floor(slice.start / pixel) : NaN;
      if (column !== lastColumn) {
        visible.push(slice);
      } else if (weight(slice) > weight(visible[visible.length - 1])) {
        visible[visible.length - 1] = slice;
      }
      lastColumn = column;
    }
    return visible;
  }

  /**
   * @param {Slice} slice
   * @param {Row} row
   * @param {Lane} lane
   * @param {number} top
   * @returns {Box}
   */
  boxOf(slice, row, lane, top) {
    const {kind, track, start} = slice;
    const isByThread = lane.isCpu || row.style === 'strip';
    const isFaded = this.emphasis !== undefined && kind !== this.emphasis && !isByThread;
    const isUnfinished = slice.shape === Shape.UNFINISHED && !isByThread;
    const name = isByThread ? track.label : `${kind.name}${isUnfinished ? ' (unfinished)' : ''}`;
    return {
      x0: start,
      x1: start + (row.style === 'tick' ? 0 : slice.duration),
      y0: top + row.top,
      y1: top + row.top + row.height,
      colour: isByThread ? track.colour : kind.colour,
      opacity: isFaded ? FADED : isUnfinished ? 0.55 : 1,
      label: row.style === 'box' ? name : '',
      minWidth: row.style === 'tick' ? 2 : 1,
      isOutlined: slice === this.selection,
      item: slice,
    };
  }
}

/**
 * The stretches within the range where the bins are not empty.
 * @param {TimeBins} bins
 * @param {ChartScale} range
 */
function runsOf({width, counts}, range) {
  /** @type {[from: number, to: number][]} */
  const runs = [];
  const last = Math.min(counts.length - 1, range.max / width);
  for (let bin = Math.floor(range.min / width); bin <= last; ++bin) {
    if (counts[bin] > 0 && runs.length > 0 && counts[bin - 1] > 0) {
      runs[runs.length - 1][1] = (bin + 1) * width;
    } else if (counts[bin] > 0) {
      runs.push([bin * width, (bin + 1) * width]);
    }
  }
  return runs;
}
