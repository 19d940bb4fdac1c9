// The trace as objects that refer to one another.

import {detailOf} from 'fields.js';
import {counted, formatDuration, formatExactly, formatOrdinal, shorten} from 'format.js';
import {paletteColour} from 'theme.js';

/** As SliceShape in slices.h. */
export const Shape = {INTERVAL: 0, POINT: 1, UNFINISHED: 2, UNOPENED: 3};

export const FAMILY_TITLES = new Map([
  ['pair', 'Probe pairs'],
  ['span', 'Spans'],
  ['async_span', 'Asynchronous spans'],
  ['function', 'Functions'],
  ['syscall', 'System calls'],
  ['io', 'Block I/O'],
  ['interrupt', 'Interrupts'],
  ['running', 'Running'],
  ['flow', 'Flows'],
  ['counter', 'Counters'],
  ['event', 'Events'],
]);

/** @type {Relations} */
const NO_RELATIONS = [0, 0, 0, 0, -1, 0];

/**
 * `count` is of those that start in the trace.
 * @typedef {KindData & {colour: string, count: number, slices: Slice[]}} Kind
 */
/** @typedef {TrackData & {colour: string, label: string, slices: Slice[]}} Track */

/**
 * @typedef {object} Slice
 * @property {number} index among the trace's slices
 * @property {number} start
 * @property {number} duration
 * @property {Kind} kind
 * @property {Track} track
 * @property {number} cpu
 * @property {number} shape
 * @property {boolean} isAsync
 * @property {string} fields
 * @property {number} self this and the next three are as in nesting.h
 * @property {number} held
 * @property {Kind | undefined} within
 * @property {boolean} isRepeat
 * @property {number} parentSerial
 */

/**
 * `bound` is missing if the flow is bound to no span, or if that is not on the page.
 * @typedef {{track: Track, time: number, bound: Slice | undefined}} ArrowEnd
 * @typedef {{from: ArrowEnd, to: ArrowEnd}} Arrow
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

/**
 * @template Key, Item
 * @param {Map<Key, Item[]>} lists
 * @param {Key} key
 * @param {Item} item
 */
export function addTo(lists, key, item) {
  const list = lists.get(key) || [];
  list.push(item);
  lists.set(key, list);
}

/** @param {KindData} kind */
export function countOf({durations, points, unfinished}) {
  return durations.count + points + unfinished;
}

/** @param {Slice} slice */
export function endOf({start, duration}) {
  return start + duration;
}

/** @param {Slice} slice */
export function isPoint({shape}) {
  return shape === Shape.POINT || shape === Shape.UNOPENED;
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
      count: countOf(kind),
      slices: [],
    }));
    /** @type {Track[]} */
    this.tracks = data.tracks.map((track, index) =>
      ({...track, colour: paletteColour(index), label: trackLabel(track), slices: []}));
    /** @type {Map<number, Slice>} */
    this.bySerial = new Map();
    this.slices = data.slices.map((row, index) => this.addSlice(row, index));
    /** @type {Map<Slice, Arrow>} by the slice that stands for it */
    this.arrows = new Map();
    /** @type {Map<Slice, Slice[]>} of the spans that name their parents */
    this.children = new Map();
    this.relateSlices();
    this.labelIdleThreads();
    this.leftOut = sum(this.kinds, (kind) => kind.leftOut);

    /** @type {Group[]} */
    this.families = [...FAMILY_TITLES].map(([family, title]) => ({
      title,
      kinds: this.kinds.filter((kind) => kind.family === family)
        .sort((a, b) => b.self - a.self || b.count - a.count),
    })).filter(({kinds}) => kinds.length > 0);
    this.families.flatMap(({kinds}) => kinds).forEach((kind, index) => {
      kind.colour = paletteColour(index);
    });
  }

  /**
   * @param {SliceRow} row
   * @param {number} index
   */
  addSlice(row, index) {
    const [start, duration, kindIndex, trackIndex, cpu, shape, isAsync, fields, relations] = row;
    const [kind, track] = [this.kinds[kindIndex], this.tracks[trackIndex]];
    const isArrow = kind.family === 'flow';
    const [serial, parentSerial, notSelf, notHeld, within, isRepeat] =
      /** @type {Relations} */ (isArrow ? NO_RELATIONS : relations || NO_RELATIONS);
    /** @type {Slice} */
    const slice = {
      index,
      // What a live trace found at its start is drawn where things begin to happen.
      start: Math.max(start, this.data.firstEvent),
      duration, kind, track, cpu, shape, fields, parentSerial,
      isAsync: isAsync === 1,
      self: duration - notSelf,
      held: duration - notHeld,
      within: within < 0 ? undefined : this.kinds[within],
      isRepeat: isRepeat === 1,
    };
    kind.slices.push(slice);
    if (!isArrow) {
      track.slices.push(slice);
    }
    if (serial !== 0) {
      this.bySerial.set(serial, slice);
    }
    return slice;
  }

  relateSlices() {
    for (const slice of this.kinds.flatMap((kind) => kind.hasParents ? kind.slices : [])) {
      const parent = this.parentOf(slice);
      if (parent) {
        addTo(this.children, parent, slice);
      }
    }
    this.children.forEach((children) => children.sort((a, b) => a.index - b.index));
    for (const slice of this.kinds.flatMap((kind) => kind.family === 'flow' ? kind.slices : [])) {
      const [to, from, toTrack, isBackward] =
        /** @type {ArrowEnds} */ (this.data.slices[slice.index][8]);
      const times = isBackward ? [endOf(slice), slice.start] : [slice.start, endOf(slice)];
      this.arrows.set(slice, {
        from: {track: slice.track, time: times[0], bound: this.bySerial.get(from)},
        to: {track: this.tracks[toTrack], time: times[1], bound: this.bySerial.get(to)},
      });
    }
  }

  /** @param {Slice} span */
  parentOf(span) {
    return this.bySerial.get(span.parentSerial);
  }

  /**
   * The arrows that a slice is, or that lead to or from it or from what lies within it.
   * @param {Slice} slice
   */
  arrowsOf(slice) {
    const isWithin = (/** @type {Slice | undefined} */ inner) => inner === slice ||
      (inner !== undefined && inner.track === slice.track && !slice.isAsync &&
        inner.index > slice.index && endOf(inner) <= endOf(slice));
    /** @type {Arrow[]} */
    const found = [];
    this.arrows.forEach((arrow, itself) => {
      if (itself === slice || arrow.to.bound === slice || isWithin(arrow.from.bound)) {
        found.push(arrow);
      }
    });
    return found;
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

  /** @param {number} length */
  lengthText(length) {
    return this.data.timed ? formatDuration(length) : counted(Math.round(length), 'event');
  }

  /**
   * The flags that make a page of just this part.
   * @param {{from: number, to: number}} part
   */
  flagsFor({from, to}) {
    const bound = (/** @type {number} */ time) => {
      const digits = String(BigInt(this.data.origin) + BigInt(time)).padStart(10, '0');
      return `@${digits.slice(0, -9)}.${digits.slice(-9)}`;
    };
    return `--from ${bound(Math.floor(from))} --to ${bound(Math.ceil(to))}`;
  }

  /**
   * For a tooltip.
   * @param {Slice} slice
   */
  describe(slice) {
    const {kind, track, shape, start, duration} = slice;
    const length = shape === Shape.INTERVAL && this.data.timed ? formatDuration(duration) : '';
    const title = `${kind.name}  ${length}${shape === Shape.UNFINISHED ? '(unfinished)' : ''}`;
    return [title, shorten(detailOf(slice), 200), track.label, `at ${this.timeText(start)}`]
      .filter(Boolean).join('\n');
  }
}
