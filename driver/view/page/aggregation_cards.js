// A script's aggregations as they were last printed.

import {countAxis} from 'axes.js';
import {bucketId, bucketLabel, bucketOf, bucketRange, bucketScale} from 'buckets.js';
import {addReadout, addRowSearch} from 'chart_controls.js';
import {addCanvas, addCard, caveatText, element} from 'dom.js';
import {addFlameGraph} from 'flame_graph.js';
import {formatCount, formatDuration, parseNumber, rankOf, sizeOf} from 'format.js';
import {amountCell, SortableTable} from 'sortable_table.js';
import {paletteColour} from 'theme.js';
import {greatest} from 'trace.js';

/** @typedef {{keys: string[], values: (bigint | number | undefined)[], bins: Bin[]}} Row */
/** @typedef {import('sortable_table.js').Column<Row>} Column */

/**
 * Aggregations that were printed together make one table.
 * @param {Table[]} tables
 */
function groupByReport(tables) {
  /** @type {Map<number | Table, Table[]>} */
  const groups = new Map();
  for (const table of tables) {
    const key = table.report === 0 || table.histogram ? table : table.report;
    groups.set(key, [...(groups.get(key) || []), table]);
  }
  return [...groups.values()];
}

/** @param {Table[]} tables */
function joinRows(tables) {
  /** @type {Row[]} */
  const rows = [];
  /** @type {Map<string, Row>} */
  const byKeys = new Map();
  tables.forEach((table, column) => table.rows.forEach(({keys, value, bins}) => {
    let row = byKeys.get(JSON.stringify(keys));
    // Two keys may look alike once they are cut short.
    if (!row || row.values[column] !== undefined) {
      row = {keys, values: [], bins};
      byKeys.set(JSON.stringify(keys), row);
      rows.push(row);
    }
    row.values[column] = parseNumber(value);
  }));
  return rows;
}

/**
 * @param {Table[]} tables
 * @returns {Column[]}
 */
function makeColumns(tables) {
  const {numericKeys} = tables[0];
  const keyColumns = numericKeys.map((isNumber, index) => ({
    title: numericKeys.length > 1 ? `key ${index + 1}` : 'key',
    isNumber,
    order: (/** @type {Row} */ {keys}) => isNumber ? rankOf(parseNumber(keys[index])) : keys[index],
    cell: (/** @type {Row} */ {keys}) => [keys[index]],
  }));
  const valueColumns = tables.map((table, index) => {
    const most = greatest(table.rows, ({value}) => sizeOf(parseNumber(value))) || 1;
    return {
      title: table.histogram ? 'count' : tables.length > 1 ? table.name : table.function,
      isNumber: true,
      order: (/** @type {Row} */ {values}) => rankOf(values[index] ?? 0),
      cell: (/** @type {Row} */ {values: {[index]: value}}) =>
        value === undefined ? [] : [amountCell(value, table.histogram ? '' : table.unit)],
      share: (/** @type {Row} */ {values}) => sizeOf(values[index]) / most,
    };
  });
  return [...keyColumns, ...valueColumns];
}

/**
 * All rows share the buckets, so that they can be compared.
 * @param {HTMLElement} parent
 * @param {Table} table
 * @returns {(row: Row) => void} shows a row
 */
function addHistogram(parent, table) {
  const buckets = bucketScale(table.rows.flatMap(({bins}) => bins)
    .map(([low, high]) => bucketOf(low, high, table.realBuckets)));
  const title = (/** @type {{dataIndex: number}[]} */ [{dataIndex}]) =>
    bucketRange(buckets[dataIndex], table.unit);
  const chart = new Chart(addCanvas(parent, `Histogram of ${table.name}`), {
    type: 'bar',
    data: {labels: buckets.map((bucket) => bucketLabel(bucket, table.unit))},
    options: {
      interaction: {mode: 'index', intersect: false},
      plugins: {tooltip: {callbacks: {title}}},
      scales: {x: {grid: {display: false}}, y: countAxis('count')},
    },
  });
  addReadout(chart, [...buckets.keys()], (dataIndex) =>
    `${title([{dataIndex}])}\n${formatCount(chart.data.datasets[0].data[dataIndex] || 0)}`);
  return ({bins}) => {
    const counts = new Map(bins.map(([low, high, count]) => [bucketId({low, high}), count]));
    chart.data.datasets = [{
      data: buckets.map((bucket) => counts.get(bucketId(bucket)) || null),
      backgroundColor: paletteColour(0),
      categoryPercentage: 1,
      maxBarThickness: 90,
      minBarLength: 2,
    }];
    chart.update();
  };
}

/**
 * @param {HTMLElement} tab
 * @param {Table[]} tables
 * @param {boolean} isRepeated whether the script printed it before
 * @param {string} name in the URL
 */
function addTableCard(tab, tables, isRepeated, name) {
  const [first] = tables;
  const rows = joinRows(tables);
  const columns = makeColumns(tables);
  const card = addCard(tab, tables.map((table) => `${table.name} = ${table.function}()`).join(', '),
    element('span', {class: 'quiet'},
      isRepeated ? `as last printed, at ${formatDuration(first.time)}` : ''));
  card.classList.add('chart-card');
  card.append(element('p', {class: 'caveat'}, caveatText(...tables.map((table) =>
    table.rows.length < table.rowCount && `Thinned: of the ${formatCount(table.rowCount)} rows ` +
    `of ${table.name}, these are the greatest ${formatCount(table.rows.length)}.`))));

  card.classList.toggle('wide', first.histogram || columns.length > 5);
  const holder = first.histogram ? card.appendChild(element('div', {class: 'split'})) : card;
  const list = holder.appendChild(element('div', {class: 'scrolls'}));
  const showRow = first.histogram ? addHistogram(holder, first) : undefined;
  const table = new SortableTable(list, columns, first.numericKeys.length, showRow);
  table.choose(rows[0]);
  addRowSearch(card, `${name}-find`, rows.length, (isWanted) =>
    table.show([{rows: rows.filter(({keys}) => isWanted(keys.join(' ')))}]));
}

/**
 * @param {HTMLElement} tab
 * @param {ScriptData} script
 */
export function addAggregationCards(tab, {tables, series}) {
  for (const group of groupByReport(tables.filter((table) => table.rows.length > 0))) {
    for (const {name, flame, unit} of group) {
      if (flame) {
        addFlameGraph(tab, `Stacks of ${name}`, [{title: name, tree: flame, unit}],
          `stacks-${name.slice(1)}`);
      }
    }
    const [{name, isWorking}] = group;
    if (!isWorking) {
      addTableCard(tab, group, series.some(({title}) => title.startsWith(`${name} =`)),
        `keys-${name.slice(1)}`);
    }
  }
}
