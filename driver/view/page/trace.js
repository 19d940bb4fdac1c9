// The trace as objects that refer to one another.

import {formatDuration, formatExactly, formatOrdinal} from 'format.js';
import {paletteColour} from 'theme.js';

/** As SliceShape in slices.h. */
export const Shape = {INTERVAL: 0, POINT: 1, UNFINISHED: 2, UNOPENED: 3};

const FAMILY_TITLES = new Map([
  ['pair', 'Probe pairs'],
  ['span', 'Spans'],
  ['async_span', 'Asynchronous spans'],
  ['function', 'Functions'],
  ['syscall', 'System calls'],
  ['io', 'Block I/O'],
  ['interrupt', 'Interrupts'],
  ['running', 'Running'],
  ['counter', 'Counters'],
  ['event', 'Events'],
]);

/** @typedef {KindData & {colour: string, count: number, slices: Slice[]}} Kind */
/** @typedef {TrackData & {colour: string, label: string, slices: Slice[]}} Track */

/**
 * @typedef {object} Slice
 * @property {number} start
 * @property {number} duration
 * @property {Kind} kind
 * @property {Track} track
 * @property {number} cpu
 * @property {number} shape
 * @property {boolean} isAsync
 * @property {string} fields
 */

/**
 * One kind, or all of a family: what the plots below the timeline are about.
 * @typedef {{title: string, kinds: Kind[]}} Group
 */

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} valueOf
 */
export function sum(items, valueOf) {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

/**
 * Math.max(...items) would overflow the stack.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} valueOf
 */
export function greatest(items, valueOf) {
  return items.reduce((most, item) => Math.max(most, valueOf(item)), -Infinity);
}

/** @param {TrackData} track */
function trackLabel({name, pid, tid, shared}) {
  if (shared || tid < 0) {
    return shared ? name : '(unknown threads)';
  }
  return `${name} ${pid === tid ? pid : `${pid}/${tid}`}`;
}

export class Trace {
  /** @param {TraceData} data */
  constructor(data) {
    this.data = data;
    /** @type {Kind[]} */
    this.kinds = data.kinds.map((kind) => ({
      ...kind,
      colour: '',
      count: kind.durations.count + kind.points + kind.unfinished + kind.unopened,
      slices: [],
    }));
    /** @type {Track[]} */
    this.tracks = data.tracks.map((track, index) =>
      ({...track, colour: paletteColour(index), label: trackLabel(track), slices: []}));
    this.slices = data.slices.map((row) => this.addSlice(row));
    this.labelIdleThreads();
    this.leftOut = sum(this.kinds, (kind) => kind.leftOut);

    /** @type {Group[]} */
    this.families = [...FAMILY_TITLES].map(([family, title]) => ({
      title,
      kinds: this.kinds.filter((kind) => kind.family === family)
        .sort((a, b) => b.durations.total - a.durations.total || b.count - a.count),
    })).filter(({kinds}) => kinds.length > 0);
    this.families.flatMap(({kinds}) => kinds).forEach((kind, index) => {
      kind.colour = paletteColour(index);
    });
  }

  /**
   * @param {SliceRow} row
   * @returns {Slice}
   */
  addSlice([start, duration, kindIndex, trackIndex, cpu, shape, isAsync, fields]) {
    const [kind, track] = [this.kinds[kindIndex], this.tracks[trackIndex]];
    const slice = {start, duration, kind, track, cpu, shape, isAsync: isAsync === 1, fields};
    kind.slices.push(slice);
    track.slices.push(slice);
    return slice;
  }

  /** They all have the id 0, and there is one on each CPU. */
  labelIdleThreads() {
    const idle = this.tracks.filter(({tid, shared}) => tid === 0 && !shared);
    for (const track of idle.length > 1 ? idle : []) {
      const cpus = [...new Set(track.slices.map(({cpu}) => cpu))];
      track.label = cpus.length === 1 && cpus[0] >= 0 ? `${track.name}/${cpus[0]}` : track.label;
    }
  }

  /** @param {number} time */
  timeText(time) {
    return this.data.timed ? formatExactly(time) : formatOrdinal(time);
  }

  /**
   * For a tooltip.
   * @param {Slice} slice
   */
  describe({kind, track, shape, start, duration}) {
    const length = shape === Shape.INTERVAL && this.data.timed ? formatDuration(duration) : '';
    const title = `${kind.name}  ${length}${shape === Shape.UNFINISHED ? '(unfinished)' : ''}`;
    return `${title}\n${track.label}\nat ${this.timeText(start)}`;
  }
}
