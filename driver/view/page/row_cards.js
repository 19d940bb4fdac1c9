// The tables that a script has made with row().

import {addRowSearch} from 'chart_controls.js';
import {addCard, caveatText, element} from 'dom.js';
import {formatCount, parseNumber, rankOf, sizeOf} from 'format.js';
import {amountCell, SortableTable} from 'sortable_table.js';
import {greatest} from 'trace.js';

/** @typedef {{place: number, cells: RowTable['rows'][0]}} Row */
/** @typedef {import('sortable_table.js').Column<Row>} Column */

/**
 * The first one keeps the script's order.
 * @param {RowTable} table
 * @param {Row[]} rows
 * @returns {Column[]}
 */
function makeColumns({columns}, rows) {
  /** @type {Column} */
  const places =
    {title: '#', isNumber: false, order: ({place}) => place, cell: ({place}) => [`${place}`]};
  return [places, ...columns.map(({name, unit, isNumber, isAmount}, index) => {
    const numberOf = (/** @type {Row} */ {cells: {[index]: [, digits]}}) =>
      digits === undefined ? undefined : parseNumber(digits);
    const most = greatest(rows, (row) => sizeOf(numberOf(row))) || 1;
    return {
      title: name,
      isNumber,
      order: (/** @type {Row} */ row) => isNumber ? rankOf(numberOf(row)) : row.cells[index][0],
      cell: (/** @type {Row} */ row) =>
        [unit === 'ns' || unit === 'bytes' ? amountCell(numberOf(row), unit) : row.cells[index][0]],
      share: isAmount ? (/** @type {Row} */ row) => sizeOf(numberOf(row)) / most : undefined,
    };
  })];
}

/**
 * @param {HTMLElement} tab
 * @param {ScriptData} script
 */
export function addRowCards(tab, {rowTables}) {
  for (const [place, table] of rowTables.filter(({rows}) => rows.length > 0).entries()) {
    const rows = table.rows.map((cells, index) => ({place: index + 1, cells}));
    const card = addCard(tab, table.name, element('span', {class: 'quiet'}));
    card.classList.add('chart-card');
    card.classList.toggle('wide', table.columns.length > 4);
    card.append(element('p', {class: 'caveat'}, caveatText(rows.length < table.rowCount &&
      `Thinned: of the ${formatCount(table.rowCount)} rows, these are the first ` +
      `${formatCount(rows.length)}.`)));
    const list = card.appendChild(element('div', {class: 'scrolls'}));
    const shown = new SortableTable(list, makeColumns(table, rows), 0);
    addRowSearch(card, `rows${place}-find`, rows.length, (isWanted) =>
      shown.show([{rows: rows.filter(({cells}) => cells.some(([cell]) => isWanted(cell)))}]));
  }
}
