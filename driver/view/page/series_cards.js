// What a script printed again and again: lines for numbers, and heat maps for histograms.

import {labelledAxis, timeAxis, valueAxis} from 'axes.js';
import {BoxChart} from 'box_chart.js';
import {bucketId, bucketLabel, bucketOf, bucketRange, bucketScale} from 'buckets.js';
import {addReadout, SharedZoom} from 'chart_controls.js';
import {addCanvas, addCard, caveatText, element, menu} from 'dom.js';
import {formatCount, formatExactly, formatInFull, shorten} from 'format.js';
import {paletteColour} from 'theme.js';
import {greatest} from 'trace.js';

/**
 * Nothing is printed on a tick with nothing to show, and no line should bridge that.
 * @param {ValueHistory} history
 * @param {number} key
 * @param {number} period
 */
function pointsOf({moments, stride}, key, period) {
  const longestStep = period > 0 ? period * (2 * stride - 0.5) : Infinity;
  return moments.flatMap(([time, readings], index) => {
    const reading = readings.find(([owner]) => owner === key);
    const point = {x: time, y: reading ? reading[1] : null};
    const isAfterGap = index > 0 && time - moments[index - 1][0] > longestStep;
    return isAfterGap ? [{x: time - 1, y: null}, point] : [point];
  });
}

/**
 * The time between most of the moments.
 * @param {ValueHistory} history
 * @param {number} period of the script's quickest tick, or 0
 */
function periodOf({moments, stride}, period) {
  if (period === 0 || stride > 1) {
    return period;
  }
  // The last one may be END's, which keeps no beat.
  const steps = moments.slice(1, -1).map(([time], index) => time - moments[index][0]);
  return steps.length > 0 ? Math.max(period, -greatest(steps, (step) => -step)) : period;
}

/**
 * @param {HTMLElement} card
 * @param {Series} series
 * @param {number} length
 * @param {number} period
 */
function addLines(card, {title, unit, history}, length, period) {
  const datasets = history.keys.map((key, index) => ({
    label: shorten(key, 40),
    data: pointsOf(history, index, period),
    borderColor: paletteColour(index),
    backgroundColor: paletteColour(index),
    clip: 4,
  }));
  const reading = (/** @type {number} */ key, /** @type {number} */ value) =>
    `${datasets[key].label && `${datasets[key].label}: `}${formatInFull(value, unit)}`;
  const callbacks = {
    title: (/** @type {{parsed: {x: number}}[]} */ [{parsed}]) => formatExactly(parsed.x),
    label: (/** @type {{datasetIndex: number, parsed: {y: number}}} */ {datasetIndex, parsed}) =>
      reading(datasetIndex, parsed.y),
  };
  const chart = new Chart(addCanvas(card, `${title} over time`), {
    type: 'line',
    data: {datasets},
    options: {
      elements: {line: {borderWidth: 1.6}, point: {radius: history.moments.length > 150 ? 1 : 2}},
      interaction: {mode: 'index', intersect: false},
      plugins: {
        legend: {display: history.keys[0] !== '', position: 'bottom', labels: {boxWidth: 10}},
        tooltip: {callbacks, displayColors: true},
      },
      scales: {x: timeAxis(length, true), y: valueAxis(unit)},
    },
  });
  addReadout(chart, history.moments.map(([time]) => time), (index) => {
    const [time, readings] = history.moments[index];
    return [formatExactly(time), ...readings.map(([key, value]) => reading(key, value))].join('\n');
  });
  return chart;
}

/**
 * From pale yellow to deep red, by the logarithm, so that a lone outlier shows.
 * @param {number} count
 * @param {number} most
 */
function heatColour(count, most) {
  const heat = Math.log1p(Math.max(count, 0)) / Math.log1p(Math.max(most, 1));
  return `hsl(${48 - 56 * heat}, ${95 - 20 * heat}%, ${80 - 44 * heat}%)`;
}

/**
 * @param {HTMLElement} card
 * @param {Series} series
 * @param {number} length
 * @param {number} period
 */
function addHeatMap(card, {title, unit, history}, length, period) {
  const {keys, moments, stride, realBuckets} = history;
  const buckets = bucketScale(moments.flatMap(([, readings]) => readings)
    .map(([, , low, high]) => bucketOf(low, high, realBuckets)));
  const rows = new Map(buckets.map((bucket, row) => [bucketId(bucket), row]));
  /** @typedef {{from: number, to: number, row: number, count: number}} Cell */
  /** @type {Cell[]} */
  let cells = [];
  const labels = () =>
    buckets.map((bucket, row) => ({value: row + 0.5, text: bucketLabel(bucket, unit)}));
  /** @type {BoxChart<Cell>} */
  const map = new BoxChart(addCanvas(card, `Heat map of ${title}`), {
    scales: {
      x: {...timeAxis(length, true), grid: {drawOnChartArea: false}},
      y: {...labelledAxis(labels), min: 0, max: buckets.length},
    },
    boxes: () => {
      const most = greatest(cells, ({count}) => count);
      return cells.map((cell) => ({x0: cell.from, x1: cell.to, y0: cell.row, y1: cell.row + 1,
        colour: heatColour(cell.count, most), item: cell}));
    },
    describe: ({to, row, count}) =>
      `${formatCount(count)} at ${formatExactly(to)}\n${bucketRange(buckets[row], unit)}`,
  });
  addReadout(map.chart, moments.map(([time]) => time), (index) => {
    const [time] = moments[index];
    const column = cells.filter(({to}) => to === time).sort((a, b) => b.row - a.row);
    return [formatExactly(time), ...column.map(({row, count}) =>
      `${bucketRange(buckets[row], unit)}: ${formatCount(count)}`)].join('\n');
  });
  // With -1, the sum of all.
  const showKey = (/** @type {number} */ key) => {
    cells = moments.flatMap(([to, readings], index) => {
      const previous = index > 0 ? moments[index - 1][0] : 0;
      const from = period > 0 ? Math.max(previous, to - period * (2 * stride - 1)) : previous;
      const counts = new Map();
      for (const [, count, low, high] of readings.filter(([owner]) => key < 0 || owner === key)) {
        const row = rows.get(bucketId({low, high}));
        counts.set(row, (counts.get(row) || 0) + count);
      }
      return [...counts].map(([row, count]) => ({from, to, row, count}));
    });
    map.chart.update();
  };
  const choices = keys.length > 1 ? ['all keys', ...keys] : [];
  card.children[0].append(menu('Key', choices, (index) => showKey(index - 1)));
  showKey(-1);
  return map.chart;
}

/** @param {Series} series */
function caveatsOf({title, example, history: {histogram, keys, keyCount, moreKeys, stride}}) {
  const among = `${moreKeys ? 'first ' : ''}${formatCount(keyCount)}`;
  return caveatText(
    /^value \d/.test(title) && `From lines such as “${shorten(example, 80)}”.`,
    !histogram && keyCount > keys.length &&
      `Thinned: the ${keys.length} heaviest of the ${among} keys.`,
    stride > 1 && `Thinned: of each ${formatCount(stride)} printings, that with the highest peak.`);
}

/**
 * @param {HTMLElement} tab
 * @param {ScriptData} script
 * @param {number} length of the trace
 */
export function addSeriesCards(tab, script, length) {
  const zoom = new SharedZoom(length);
  for (const series of script.series) {
    const {histogram} = series.history;
    const period = periodOf(series.history, script.period);
    const card = addCard(tab, series.title,
      element('span', {class: 'quiet'}, histogram ? 'darker is more' : ''));
    card.classList.add('chart-card');
    zoom.add(card, (histogram ? addHeatMap : addLines)(card, series, length, period));
    card.append(element('p', {class: 'caveat'}, caveatsOf(series)));
  }
  zoom.keepInFragment();
  if (script.moreSeries) {
    tab.append(element('p', {class: 'caveat'}, 'The script prints more series than a page draws.'));
  }
}
