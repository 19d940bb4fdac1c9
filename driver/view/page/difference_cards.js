// Tables of how figures differ between an old and a new trace.

import {addRowSearch} from 'chart_controls.js';
import {addCard, element, menu} from 'dom.js';
import {formatChange, sizeOf} from 'format.js';
import {followFragment, recalled, remember} from 'fragment.js';
import {amountCell, SortableTable} from 'sortable_table.js';
import {greatest} from 'trace.js';

/**
 * A figure is absent if that trace lacks the row.
 * @typedef {{keys: string[], old?: number | bigint, new?: number | bigint}} Row
 */

/**
 * One kind of figure, such as the count. Its rows are made when it is chosen.
 * @typedef {{title: string, unit?: Unit, rows: () => Row[], caveat?: string}} Measure
 */

/** @param {Row} row */
function changeOf({old = BigInt(0), new: now = BigInt(0)}) {
  const isExact = typeof old === 'bigint' && typeof now === 'bigint';
  return isExact ? Number(now - old) : Number(now) - Number(old);
}

/** @param {Row} row */
function ratioOf(row) {
  return changeOf(row) / Math.abs(Number(row.old ?? 0)) || 0;
}

/** @param {Row} row */
function ratioText(row) {
  if (row.old === undefined || row.new === undefined) {
    return row.old === undefined ? 'new' : 'gone';
  }
  const ratio = ratioOf(row);
  return ratio && Number.isFinite(ratio) ? formatChange(100 * ratio, 'percent', '%') : '';
}

/**
 * The greatest change in either direction comes first.
 * @param {string[]} keyNames
 * @param {Row[]} rows
 * @param {Unit} [unit]
 * @returns {import('sortable_table.js').Column<Row>[]}
 */
function makeColumns(keyNames, rows, unit) {
  const most = greatest(rows, (row) => sizeOf(changeOf(row))) || 1;
  const sign = (/** @type {Row} */ row) => ['shrank', '', 'grew'][Math.sign(changeOf(row)) + 1];
  return [
    ...keyNames.map((title, index) => ({
      title,
      isNumber: false,
      order: (/** @type {Row} */ {keys}) => keys[index],
      cell: (/** @type {Row} */ {keys}) => [keys[index]],
    })),
    .../** @type {const} */ (['old', 'new']).map((run) => ({
      title: run,
      isNumber: true,
      order: (/** @type {Row} */ row) => row[run] ?? -Infinity,
      cell: (/** @type {Row} */ row) => [amountCell(row[run], unit)],
    })),
    {
      title: 'change',
      isNumber: true,
      order: (row) => sizeOf(changeOf(row)),
      cell: (row) => [element('span', {class: sign(row)}, formatChange(changeOf(row), unit))],
      share: (row) => sizeOf(changeOf(row)) / most,
    },
    {title: '%', isNumber: true, order: ratioOf, cell: (row) => [ratioText(row)]},
  ];
}

/**
 * @param {HTMLElement} parent
 * @param {string} title
 * @param {string[]} keyNames
 * @param {Measure[]} measures
 * @param {string} name in the URL
 */
export function addDifferenceCard(parent, title, keyNames, measures, name) {
  const choices = menu('Figure', measures.map((measure) => measure.title), (index) => {
    showMeasure(index);
    remember({[`${name}-of`]: index > 0 ? `${index}` : ''});
  });
  const card = addCard(parent, title,
    element('span', {class: 'quiet'}, measures.length > 1 ? '' : measures[0].title), choices);
  card.classList.add('chart-card', 'changes');
  const caveat = card.appendChild(element('p', {class: 'caveat'}));
  const list = card.appendChild(element('div', {class: 'scrolls'}));

  /** @type {(text: string) => boolean} */
  let isWanted = () => true;
  let showRows = () => {};
  const showMeasure = (/** @type {number} */ index) => {
    const measure = measures[index] || measures[0];
    const rows = measure.rows();
    const table =
      new SortableTable(list, makeColumns(keyNames, rows, measure.unit), keyNames.length + 2);
    choices.selectedIndex = measures.indexOf(measure);
    caveat.textContent = measure.caveat || '';
    showRows = () => table.show([{rows: rows.filter(({keys}) => isWanted(keys.join(' ')))}]);
    showRows();
  };
  followFragment(() => showMeasure(Number(recalled(`${name}-of`))));
  addRowSearch(card, `${name}-find`, measures[0].rows().length, (test) => {
    isWanted = test;
    showRows();
  });
}
