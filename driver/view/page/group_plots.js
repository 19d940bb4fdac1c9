// The card about the chosen kind: its durations, or where it has none, its rate.

import {countAxis, timeAxis} from 'axes.js';
import {byId, canvasById, caveatText} from 'dom.js';
import {BANDS_PER_OCTAVE, DurationHistogram} from 'duration_histogram.js';
import {counted, formatCount, formatDuration} from 'format.js';
import {Scatter} from 'scatter.js';
import {themeColour} from 'theme.js';
import {greatest, Shape, sum} from 'trace.js';

/** @typedef {import('trace.js').Kind} Kind */
/** @typedef {import('trace.js').Slice} Slice */

/**
 * Exact where every interval is on the page. The program's estimates cannot be added up.
 * @param {Kind[]} kinds
 * @param {Slice[]} intervals the longest first
 */
function percentileTexts(kinds, intervals) {
  const {length} = intervals;
  const isWhole = length === sum(kinds, (kind) => kind.durations.count);
  const {p50, p90, p99} = kinds[0].durations;
  /** @type {[string, number, number][]} */
  const wanted = [['median', 50, p50], ['p90', 90, p90], ['p99', 99, p99]];
  if (isWhole) {
    return wanted.map(([name, percent]) =>
      `${name} ${formatDuration(intervals[length - Math.ceil(length * percent / 100)].duration)}`);
  }
  return kinds.length > 1 ? [] :
    wanted.map(([name, , estimate]) => `${name} ≈${formatDuration(estimate)}`);
}

/**
 * The duration above which none is left out. It is rounded up.
 * @param {Kind[]} kinds
 */
export function wholeAbove(kinds) {
  return formatDuration(Math.ceil(greatest(kinds, (kind) => kind.longestLeftOut) * 1.005));
}

/**
 * @param {Kind[]} kinds
 * @param {boolean} hasDurations
 */
function caveatsOf(kinds, hasDurations) {
  const [count, leftOut, unfinished, unopened] =
    /** @type {const} */ (['count', 'leftOut', 'unfinished', 'unopened'])
      .map((name) => sum(kinds, (kind) => kind[name]));
  const all = count + unopened;
  return caveatText(
    leftOut > 0 && `Thinned: ${formatCount(all - leftOut)} of ${formatCount(all)} are drawn` +
      (hasDurations ? `, with every one over ${wholeAbove(kinds)}. The histogram counts all.` :
        ' on the timeline. The bars count all.'),
    hasDurations && unfinished + unopened > 0 &&
      `Not plotted: ${formatCount(unfinished)} with no end in the trace, and ` +
      `${formatCount(unopened)} with no start.`);
}

export class GroupPlots {
  /**
   * @param {import('trace.js').Trace} trace
   * @param {import('zoom.js').Zoom} timelineZoom
   * @param {(slice: Slice) => void} selected
   */
  constructor(trace, timelineZoom, selected) {
    this.trace = trace;
    this.scatter = new Scatter(trace, timelineZoom, selected);
    this.histogram = new DurationHistogram((from, to) => {
      const longest = this.scatter.slices.find(({duration}) => duration >= from && duration < to);
      if (longest) {
        selected(longest);
      }
    });
    this.rate = this.makeRateChart(timelineZoom);
  }

  /** @param {import('zoom.js').Zoom} timelineZoom */
  makeRateChart(timelineZoom) {
    const {firstEvent, length, timed} = this.trace.data;
    const {width} = this.trace.kinds[0].rate;
    const callbacks = {
      title: (/** @type {{dataIndex: number}[]} */ [{dataIndex}]) =>
        `from ${this.trace.timeText(dataIndex * width)}`,
    };
    const unit = timed ? formatDuration(width) : counted(width, 'event');
    return new Chart(canvasById('rate'), {
      type: 'bar',
      options: {
        interaction: {mode: 'nearest', axis: 'x', intersect: false},
        plugins: {tooltip: {callbacks}},
        scales: {
          x: {
            ...timeAxis(length + width, timed),
            min: firstEvent - firstEvent % width,
            offset: false,
            grid: {offset: false},
          },
          y: countAxis(`in each ${unit}`),
        },
        onClick: (/** @type {Event} */ _event, /** @type {ChartElement[]} */ [hit]) =>
          hit && timelineZoom.show((hit.index - 1) * width, 3 * width),
      },
    });
  }

  /** @param {import('trace.js').Group} group */
  show({title, kinds}) {
    const hasDurations = this.trace.data.timed && kinds.some((kind) => kind.durations.count > 0);
    const colour = kinds.length === 1 ? kinds[0].colour : themeColour('thinned');
    byId('duration-plots').hidden = !hasDurations;
    byId('rate-plot').hidden = hasDurations;
    byId('kind-title').textContent = title;
    byId('kind-caveats').textContent = caveatsOf(kinds, hasDurations);
    const facts = hasDurations ? this.showDurations(kinds, colour) : this.showRate(kinds, colour);
    byId('kind-summary').textContent = facts.join(' · ');
  }

  /**
   * @param {Kind[]} kinds
   * @param {string} colour
   */
  showDurations(kinds, colour) {
    const intervals = kinds.flatMap((kind) => kind.slices)
      .filter(({shape}) => shape === Shape.INTERVAL).sort((a, b) => b.duration - a.duration);
    const bands = kinds.flatMap((kind) => kind.durations.bands);
    const octaves = {
      min: Math.max(0, Math.floor((-greatest(bands, ([band]) => -band) - 1) / BANDS_PER_OCTAVE)),
      max: Math.ceil((greatest(bands, ([band]) => band) + 2) / BANDS_PER_OCTAVE),
    };
    this.scatter.show(intervals, octaves);
    this.histogram.show(kinds, octaves, colour);
    return [
      counted(sum(kinds, (kind) => kind.durations.count), 'interval'),
      ...percentileTexts(kinds, intervals),
    ];
  }

  /**
   * @param {Kind[]} kinds their bins have one width
   * @param {string} colour
   */
  showRate(kinds, colour) {
    const {width} = kinds[0].rate;
    const data = Array.from({length: Math.floor(this.trace.data.length / width) + 1}, (_, bin) =>
      ({x: (bin + 0.5) * width, y: sum(kinds, (kind) => kind.rate.counts[bin] || 0)}));
    this.rate.data.datasets = [{data, backgroundColor: colour, categoryPercentage: 1}];
    this.rate.update();
    return [`${formatCount(sum(kinds, (kind) => kind.count))} in all`];
  }
}
