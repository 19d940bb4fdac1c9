// A stretch of time in some of the lanes, and what lies in it.

import {endOf, Shape} from 'trace.js';

/** @typedef {import('trace.js').Kind} Kind */
/** @typedef {import('trace.js').Slice} Slice */
/** @typedef {import('lanes.js').Lane} Lane */

/**
 * Without `lanes`, which are the first and the last, it takes in all that are shown.
 * @typedef {{from: number, to: number, lanes?: [Lane, Lane]}} Bounds
 * @typedef {{count: number, total: number, self: number, longest: number}} Figures
 */

/**
 * @param {Kind} kind
 * @returns {Figures}
 */
export function wholeFigures({count, total, self, durations}) {
  return {count, total, self, longest: durations.max};
}

export class TimeRange {
  /**
   * @param {import('trace.js').Trace} trace
   * @param {import('lanes.js').Layout} layout
   * @param {Bounds} bounds
   */
  constructor(trace, layout, {from, to, lanes}) {
    this.trace = trace;
    this.from = from;
    this.to = to;
    // The events at the very start and end belong to a range that reaches that far.
    this.opens = from <= trace.data.firstEvent ? -Infinity : from;
    this.closes = to >= trace.data.length ? Infinity : to;
    this.lanes = layout.shownAmong(lanes);
    this.tracks = new Set(this.lanes.flatMap(({track}) => track ? [track] : []));
    const cpus = this.tracks.size < trace.tracks.length ?
      this.lanes.filter(({track}) => !track) : [];
    const onCpus = new Set(cpus.flatMap(({rows}) => rows).flatMap(({slices}) => slices));
    this.slices = trace.slices.filter((slice) => slice.start < this.closes &&
      (slice.start >= this.opens || endOf(slice) > from) &&
      (this.tracks.has(slice.track) || onCpus.has(slice)));

    /** @type {Map<Kind, Figures>} */
    this.figures = new Map();
    // What is left out is known by thread, and not by CPU.
    const {whole} = trace.data.leftOut;
    this.isExact = whole && !cpus.some(({leftOut}) => this.touches(leftOut));
    /** @type {Set<Kind>} those of which some may be here and not on the page */
    this.thinned = new Set(this.isExact ? [] : trace.kinds.filter(({leftOut}) => leftOut > 0));
    this.slices.forEach((slice) => this.addSlice(slice));
    this.addLeftOut();
  }

  /** @param {TimeBins} bins */
  touches({width, counts}) {
    return counts.some((count, bin) => count > 0 && this.overlap(bin * width, width) > 0);
  }

  /**
   * @param {number} start
   * @param {number} length
   */
  overlap(start, length) {
    return Math.max(0, Math.min(start + length, this.closes) - Math.max(start, this.opens));
  }

  /** @param {Kind} kind */
  figuresOf(kind) {
    const figures = this.figures.get(kind) || {count: 0, total: 0, self: 0, longest: 0};
    this.figures.set(kind, figures);
    return figures;
  }

  /**
   * Of a span that names its parent: the time here for which none of its children runs.
   * @param {Slice} span
   */
  selfOf(span) {
    let self = this.overlap(span.start, span.duration);
    if (self === span.duration) {
      return span.self;
    }
    let reached = span.start;
    for (const child of this.trace.children.get(span) || []) {
      const [start, end] = [Math.max(child.start, reached), Math.min(endOf(child), endOf(span))];
      if (child.shape === Shape.INTERVAL && end > start) {
        self -= this.overlap(start, end - start);
        reached = end;
      }
    }
    return self;
  }

  /** @param {Slice} slice */
  addSlice(slice) {
    const {kind, within, start, duration} = slice;
    if (slice.shape === Shape.UNOPENED) {
      return;
    }
    const figures = this.figuresOf(kind);
    const held = this.overlap(start, slice.held);
    figures.count += 1;
    figures.total += slice.isRepeat ? 0 : this.overlap(start, duration);
    figures.self += kind.hasParents ? this.selfOf(slice) : held;
    figures.longest = Math.max(figures.longest, duration);
    if (within) {
      this.figuresOf(within).self -= held;
    }
  }

  /** A bin that lies partly in the range counts in proportion. */
  addLeftOut() {
    const {data: {leftOut: {width, cells}}, kinds, tracks} = this.trace;
    const firstBin = Math.floor(this.opens / width);
    for (const [bin, track, kindIndex, starts, carried, total, self, longest] of cells) {
      const part = this.overlap(bin * width, width) / width;
      if (part > 0 && this.tracks.has(tracks[track])) {
        const kind = kinds[kindIndex];
        const figures = this.figuresOf(kind);
        figures.count += part * starts + (bin === firstBin ? carried : 0);
        figures.total += part * total;
        figures.self += part * (kind.hasParents ? total * kind.self / (kind.total || 1) : self);
        figures.longest = Math.max(figures.longest, longest);
        this.isExact = this.isExact && part === 1 && !kind.hasParents;
        if (starts + carried > 0) {
          this.thinned.add(kind);
        }
      }
    }
  }
}
