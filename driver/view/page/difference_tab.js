// What `dtq view OLD NEW` has found: in a script's results, in the stacks, and in the intervals.

import {bucketOf, bucketRange} from 'buckets.js';
import {addDifferenceCard} from 'difference_cards.js';
import {element} from 'dom.js';
import {addFlameGraph, isSampled, showFlamesTab, sortFlames} from 'flame_graph.js';
import {readFrames, weighFunctions} from 'flame_tree.js';
import {counted, formatCount, formatDuration, parseNumber} from 'format.js';
import {countOf} from 'trace.js';

/** @typedef {import('difference_cards.js').Measure} Measure */
/** @typedef {import('difference_cards.js').Row} Row */
/** @typedef {[keys: string[], figure: number][]} Figures */

/**
 * @param {Figures[]} runs the old and the new
 * @returns {Row[]}
 */
function pairUp(runs) {
  /** @type {Map<string, Row>} */
  const rows = new Map();
  runs.forEach((figures, run) => figures.forEach(([keys, figure]) => {
    const id = JSON.stringify(keys);
    rows.set(id, {keys, ...rows.get(id), [run === 0 ? 'old' : 'new']: figure});
  }));
  return [...rows.values()].filter((row) => row.old || row.new);
}

/**
 * @param {HTMLElement} tiles
 * @param {Difference[]} differences of one aggregation, or of the columns of one table
 * @param {number} place
 */
function addScriptCards(tiles, differences, place) {
  const [first] = differences;
  const [{keys, bucket: hasBuckets}] = first.rows;
  const measures = differences.map(({column, unit, rows, rowCount}) => ({
    title: column,
    unit: hasBuckets ? undefined : unit,
    caveat: rows.length === rowCount ? '' :
      `Thinned: of the ${formatCount(rowCount)} rows, ` +
      `these are the first ${formatCount(rows.length)}.`,
    rows: () => rows.map(({keys: own, bucket, isReal, old, new: now}) => ({
      keys: bucket ? [...own, bucketRange(bucketOf(...bucket, isReal), unit)] : own,
      old: old === undefined ? undefined : parseNumber(old),
      new: now === undefined ? undefined : parseNumber(now),
    })),
  }));
  const keyNames = keys.map((_, index) =>
    first.keyNames[index] || (keys.length > 1 ? `key ${index + 1}` : 'key'));
  if (first.trees) {
    const [old, tree] = first.trees;
    addFlameGraph(tiles, `Stacks of ${first.title}`, [{title: '', old, tree, unit: first.unit}],
      `changed-stacks${place}`);
  }
  addDifferenceCard(tiles, first.title, hasBuckets ? [...keyNames, 'bucket'] : keyNames, measures,
    `changes${place}`);
}

/**
 * Threads may have other names in another run, so their stacks are taken together.
 * @param {CallTree} tree
 * @returns {CallTree}
 */
function withoutThreads(tree) {
  return {...tree, frames: tree.frames.map(([caller, name, weight, isLabel]) =>
    [caller, isLabel ? 'all threads' : name, weight, isLabel])};
}

/**
 * Samples are compared even if they were taken at different rates.
 * @param {TraceData[]} traces
 */
function pairFlames([before, after]) {
  return sortFlames(after.flames).flatMap((flame) => {
    const old = before.flames.find(({title}) => title === flame.title) ||
      (isSampled(flame) && before.flames.find(isSampled));
    return !old ? [] : [{
      title: old.title === flame.title ? old.title : `${old.title} → ${flame.title}`,
      old: withoutThreads(old.tree),
      tree: withoutThreads(flame.tree),
      isAlike: old.title === flame.title && old.tree.unit === flame.tree.unit,
    }];
  });
}

/**
 * @param {ReturnType<typeof pairFlames>[0]} flame
 * @param {string} prefix of the titles
 * @returns {Measure[]}
 */
function functionMeasures({old, tree, isAlike}, prefix) {
  const measure = (/** @type {string} */ title, /** @type {'self' | 'total'} */ part,
    /** @type {boolean} */ isShare) => ({
    title: prefix + title,
    unit: isShare ? /** @type {Unit} */ ('percent') : tree.unit,
    caveat: old.folded + tree.folded > 0 ?
      'Thinned: the narrowest frames count as their callers.' : '',
    rows: () => pairUp([old, tree].map((run) => {
      const scale = isShare ? run.frames[0][2] / 100 : run.parts || 1;
      return [...weighFunctions(readFrames(run, 0))]
        .map(([name, weights]) => [[name], weights[part] / scale]);
    })),
  });
  return [
    ...isAlike ? [measure('self', 'self', false), measure('with callees', 'total', false)] : [],
    measure('share, self', 'self', true),
    measure('share, with callees', 'total', true),
  ];
}

/**
 * @param {TraceData[]} traces
 * @returns {Measure[]}
 */
function kindMeasures(traces) {
  const figures = (/** @type {(kind: KindData) => number} */ figureOf) => () =>
    pairUp(traces.map(({kinds}) => kinds.map((kind) =>
      [[kind.name, kind.category, kind.family.replace('_', ' ')], figureOf(kind)])));
  const count = {title: 'count', rows: figures(countOf)};
  if (!traces.every(({timed, kinds}) => timed && kinds.some(({durations}) => durations.count))) {
    return [count];
  }
  const time = (/** @type {string} */ title, /** @type {(kind: KindData) => number} */ figureOf,
    caveat = '') => ({title, unit: /** @type {Unit} */ ('ns'), rows: figures(figureOf), caveat});
  const rough = 'Percentiles are within 1.1%.';
  return [
    time('total time', ({total}) => total),
    time('self time', ({self}) => self),
    count,
    time('median', ({durations}) => durations.p50, rough),
    time('p99', ({durations}) => durations.p99, rough),
    time('longest', ({durations}) => durations.max),
  ];
}

/**
 * @param {HTMLElement} tab
 * @param {ComparisonData} comparison
 * @param {TraceData} trace the new one
 */
export function showDifferenceTab(tab, {old, tables}, trace) {
  const traces = [old, trace];
  const [before, after] = traces.map(({timed, length, firings}) =>
    `${counted(firings, 'firing')}${timed ? ` in ${formatDuration(length)}` : ''}`);
  tab.append(element('p', {class: 'caveat'},
    `The old trace has ${before}, and the new one ${after}. The other tabs show the new one.`));
  const tiles = tab.appendChild(element('div', {class: 'tiles'}));

  const filled = tables.filter(({rows}) => rows.length > 0);
  [...new Set(filled.map(({title}) => title))].forEach((title, place) =>
    addScriptCards(tiles, filled.filter((table) => table.title === title), place));

  const flames = pairFlames(traces);
  if (flames.length > 0) {
    addDifferenceCard(tiles, 'Functions', ['function'], flames.flatMap((flame) =>
      functionMeasures(flame, flames.length > 1 ? `${flame.title}: ` : '')), 'functions');
  }
  addDifferenceCard(tiles, 'Intervals and events', ['name', 'of', 'family'], kindMeasures(traces),
    'kinds');
  if (flames.length > 0) {
    showFlamesTab(tiles, flames, 'changed-stacks');
  }
}
