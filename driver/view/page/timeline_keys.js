// The timeline's keys. The help in page.html lists them.

import {byId} from 'dom.js';
import {onKeys} from 'keys.js';
import {endOf} from 'trace.js';

/** @typedef {import('trace.js').Slice} Slice */
/** @typedef {import('lanes.js').Row} Row */
/** @typedef {import('timeline.js').Timeline} Timeline */
/** @typedef {{row: Row, slice: Slice}} Place */

/**
 * @param {Row} row
 * @param {number} time
 * @returns {Place}
 */
function nearest(row, time) {
  const distance = (/** @type {Slice} */ slice) =>
    Math.max(slice.start - time, time - endOf(slice) + 0.5, 0);
  return {row, slice: row.slices.reduce((a, b) => distance(b) < distance(a) ? b : a)};
}

// The arrow keys move the selection as they would a cursor in text, and with Shift they select.
class Cursor {
  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    /** @type {Place | undefined} a slice can be in a CPU's row as well as in its thread's */
    this.last = undefined;
    /** @type {Place | undefined} where Shift was first held */
    this.anchor = undefined;
  }

  /** @returns {Place | undefined} */
  get place() {
    const {emphasis: {selection: slice}, layout} = this.timeline;
    if (!this.last || this.last.slice !== slice) {
      const row = slice && layout.rows[slice.index];
      this.last = slice && row && {row, slice};
      this.anchor = undefined;
    }
    return this.last && this.last.row.lane.top >= 0 ? this.last : undefined;
  }

  /**
   * Without a selection, the first move goes to the first thing in sight.
   * @param {number} right
   * @param {number} down
   * @returns {Place | undefined}
   */
  neighbour(right, down) {
    const {layout, zoom, scroller} = this.timeline;
    const rows = layout.shown.flatMap((lane) => lane.rows);
    if (!this.place) {
      const first = rows.find(({lane, top}) => lane.top + top >= scroller.scrollTop);
      return first && nearest(first, zoom.from);
    }
    const {row, slice} = this.place;
    if (right !== 0) {
      return {row, slice: row.slices[row.slices.indexOf(slice) + right] || slice};
    }
    return nearest(rows[rows.indexOf(row) + down] || row, Math.max(slice.start, zoom.from));
  }

  /**
   * @param {number} right
   * @param {number} down
   * @param {boolean} isSelecting
   */
  move(right, down, isSelecting) {
    const {timeline, place} = this;
    const next = this.neighbour(right, down);
    if (!next) {
      return;
    }
    this.anchor = isSelecting ? this.anchor || place || next : undefined;
    this.last = next;
    timeline.scrollTo(next.row.lane.top + next.row.top + next.row.height / 2);
    timeline.panTo(next.slice);
    timeline.listeners.selected(next.slice);
    if (this.anchor) {
      this.selectRange(this.anchor, next);
    }
  }

  /** @param {...Place} ends */
  selectRange(...ends) {
    const lanes = ends.map(({row}) => row.lane).sort((a, b) => a.top - b.top);
    this.timeline.listeners.rangeSelected({
      from: Math.min(...ends.map(({slice}) => slice.start)),
      to: Math.max(...ends.map(({slice}) => slice.start + Math.max(slice.duration, 1))),
      lanes: [lanes[0], lanes[lanes.length - 1]],
    });
  }
}

/**
 * @param {Timeline} timeline
 * @param {Record<string, () => void>} others more keys that work wherever the focus is
 */
export function bindTimelineKeys(timeline, others) {
  const {zoom, listeners} = timeline;
  const cursor = new Cursor(timeline);
  const canvas = byId('timeline');
  const mover = (/** @type {number} */ right, /** @type {number} */ down) =>
    (/** @type {KeyboardEvent} */ {shiftKey}) => cursor.move(right, down, shiftKey);
  onKeys(canvas, {
    ArrowLeft: mover(-1, 0),
    ArrowRight: mover(1, 0),
    ArrowUp: mover(0, -1),
    ArrowDown: mover(0, 1),
  }, () => true, true);
  onKeys(document.body, {
    'w': () => zoom.scale(2 / 3),
    's': () => zoom.scale(3 / 2),
    'a': () => zoom.pan(-0.15),
    'd': () => zoom.pan(0.15),
    '0': () => zoom.showAll(),
    't': () => canvas.focus(),
    'm': () => cursor.place && cursor.selectRange(cursor.place),
    'r': () => listeners.rangeSelected(
      {from: timeline.snapped(zoom.from), to: timeline.snapped(zoom.to)}),
    ...others,
  }, () => !byId('timeline-tab').hidden);
}
