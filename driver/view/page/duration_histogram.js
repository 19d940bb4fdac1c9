// The histogram beside the scatter plot, on the same axis of durations. It counts every interval,
// also those that are not on the page.

import {countAxis, durationAxis} from 'axes.js';
import {canvasById} from 'dom.js';
import {counted, formatDuration} from 'format.js';

/** As in durations.h. */
export const BANDS_PER_OCTAVE = 4;
const MOST_BARS = 48;

/** @typedef {{x: number | null, y: number, from: number, to: number}} Bar */

export class DurationHistogram {
  /** @param {(from: number, to: number) => void} chosen hears a bar's durations */
  constructor(chosen) {
    const barAt = (/** @type {ChartElement} */ {index}) => this.chart.data.datasets[0].data[index];
    const callbacks = {
      title: (/** @type {{raw: Bar}[]} */ [{raw}]) =>
        `${formatDuration(raw.from)} to ${formatDuration(raw.to)}`,
      label: (/** @type {{raw: Bar}} */ {raw}) => counted(raw.x || 0, 'interval'),
    };
    /** @type {Chart} */
    this.chart = new Chart(canvasById('histogram'), {
      type: 'bar',
      options: {
        indexAxis: 'y',
        layout: {autoPadding: false, padding: {top: 8, left: 16, right: 12}},
        interaction: {mode: 'nearest', axis: 'y', intersect: false},
        plugins: {tooltip: {callbacks}},
        scales: {x: countAxis('count'), y: durationAxis(false)},
        onClick: (/** @type {Event} */ _event, /** @type {ChartElement[]} */ [hit]) =>
          hit && chosen(barAt(hit).from, barAt(hit).to),
      },
    });
  }

  /**
   * @param {import('trace.js').Kind[]} kinds
   * @param {{min: number, max: number}} octaves whole numbers
   * @param {string} colour
   */
  show(kinds, octaves, colour) {
    const span = octaves.max - octaves.min;
    const perOctave = [BANDS_PER_OCTAVE, 2].find((bars) => bars * span <= MOST_BARS) || 1;
    /** @type {Bar[]} */
    const bars = Array.from({length: span * perOctave}, (_, index) => {
      const low = octaves.min + index / perOctave;
      const from = low === 0 ? 0 : 2 ** low;
      return {x: null, y: low + 0.5 / perOctave, from, to: 2 ** (low + 1 / perOctave)};
    });
    for (const [band, count] of kinds.flatMap((kind) => kind.durations.bands)) {
      const bar = bars[Math.floor((band / BANDS_PER_OCTAVE - octaves.min) * perOctave)];
      bar.x = (bar.x || 0) + count;
    }
    Object.assign(this.chart.options.scales.y, octaves);
    this.chart.data.datasets = [
      {data: bars, backgroundColor: colour, barPercentage: 0.88, categoryPercentage: 1,
        minBarLength: 2},
    ];
    this.chart.update();
  }
}
