import {element} from 'dom.js';
import {formatAmount, formatCount, formatInFull} from 'format.js';

const PAGE_ROWS = 200;

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {boolean} isNumber
 * @property {(row: Row) => number | bigint | string} order what it is sorted by
 * @property {(row: Row) => (Node | string)[]} cell
 * @property {(row: Row) => number} [share] of the cell that a bar fills
 */

/**
 * Rows that are sorted among themselves, and stay under their heading.
 * @template Row
 * @typedef {{heading?: Row, rows: Row[]}} Section
 */

/**
 * A number with its unit. Its digits show when the pointer rests on it.
 * @param {number | bigint | undefined} amount
 * @param {Unit} [unit]
 */
export function amountCell(amount, unit) {
  return amount === undefined ? '-' :
    element('span', {title: formatInFull(amount, unit)}, formatAmount(amount, unit));
}

/** @template Row */
export class SortableTable {
  /**
   * @param {HTMLElement} parent
   * @param {Column<Row>[]} columns
   * @param {number} sortedBy the column to begin with
   * @param {(row: Row) => void} [chosen] if given, rows can be clicked
   */
  constructor(parent, columns, sortedBy, chosen) {
    this.parent = parent;
    this.columns = columns;
    this.sortedBy = sortedBy;
    this.isDescending = columns[sortedBy].isNumber;
    this.chosen = chosen;
    /** @type {Section<Row>[]} */
    this.sections = [];
    /** @type {Row | undefined} */
    this.current = undefined;
    this.limit = PAGE_ROWS;
  }

  /** @param {Section<Row>[]} sections */
  show(sections) {
    this.sections = sections;
    this.render();
  }

  /** @param {Row} row */
  choose(row) {
    this.current = row;
    this.render();
    if (this.chosen) {
      this.chosen(row);
    }
  }

  render() {
    const focus = [...this.parent.querySelectorAll('button, tr')]
      .indexOf(/** @type {Element} */ (document.activeElement));
    const head = element('tr', {}, ...this.columns.map((_, index) => this.headerCell(index)));
    this.parent.replaceChildren(element('table', {}, element('thead', {}, head),
      ...this.sections.map((section) => this.body(section))));
    const first = this.parent.querySelector('tr.choice');
    if (first instanceof HTMLElement && !this.parent.querySelector('tr[aria-current="true"]')) {
      first.tabIndex = 0;
    }
    const successor = this.parent.querySelectorAll('button, tr')[focus];
    if (successor instanceof HTMLElement) {
      successor.tabIndex = 0;
      successor.focus({preventScroll: true});
    }
  }

  /** @param {number} index */
  headerCell(index) {
    const {title, isNumber} = this.columns[index];
    const button = element('button', {}, title);
    button.addEventListener('click', () => {
      this.isDescending = index === this.sortedBy ? !this.isDescending : isNumber;
      this.sortedBy = index;
      this.render();
    });
    const cell = element('th', {class: isNumber ? 'number' : ''}, button);
    if (index === this.sortedBy) {
      cell.setAttribute('aria-sort', this.isDescending ? 'descending' : 'ascending');
    }
    return cell;
  }

  /** @param {Section<Row>} section */
  body({heading, rows}) {
    const {order} = this.columns[this.sortedBy];
    const sign = this.isDescending ? -1 : 1;
    const sorted = rows.map((row) => ({row, key: order(row)}))
      .sort((a, b) => sign * (Number(a.key > b.key) - Number(a.key < b.key)));
    const body = element('tbody', {}, ...(heading ? [this.line(heading, 'heading')] : []),
      ...sorted.slice(0, this.limit).map(({row}) => this.line(row, '')));
    if (rows.length > this.limit) {
      const more = element('button', {}, `${formatCount(rows.length - this.limit)} more…`);
      more.addEventListener('click', () => {
        this.limit *= 5;
        this.render();
      });
      body.append(element('tr', {}, element('td', {colspan: `${this.columns.length}`}, more)));
    }
    return body;
  }

  /**
   * @param {Row} row
   * @param {string} className
   */
  line(row, className) {
    const line = element('tr', {class: className}, ...this.columns.map((column) => {
      const cell = element('td', {class: column.isNumber ? 'number' : ''}, ...column.cell(row));
      if (column.share) {
        cell.classList.add('share');
        cell.style.setProperty('--share', `${100 * column.share(row)}%`);
      }
      return cell;
    }));
    if (this.chosen) {
      line.classList.add('choice');
      line.tabIndex = row === this.current ? 0 : -1;
      line.setAttribute('aria-current', String(row === this.current));
      line.addEventListener('click', () => this.choose(row));
      line.addEventListener('keydown', (event) => event.key === 'Enter' && this.choose(row));
      line.addEventListener('keydown', (event) => this.moveFocus(event, line));
    }
    return line;
  }

  /**
   * Tab stops at one row, and the arrows lead to the others.
   * @param {KeyboardEvent} event
   * @param {HTMLElement} line
   */
  moveFocus(event, line) {
    const step = {ArrowUp: -1, ArrowDown: 1}[event.key];
    if (step) {
      const lines = [...this.parent.querySelectorAll('tr.choice')];
      /** @type {HTMLElement} */ (lines[lines.indexOf(line) + step] || line).focus();
      event.preventDefault();
      event.stopPropagation();
    }
  }
}
