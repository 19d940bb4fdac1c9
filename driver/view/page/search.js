// Finds text in the names and the fields of what is on the page.

import {byId} from 'dom.js';
import {formatCount} from 'format.js';

/** @typedef {import('trace.js').Slice} Slice */

/**
 * A field is a name, a tab and a value, and text is quoted, with its quotes and backslashes
 * escaped. `NAME=VALUE` finds a field's whole value.
 * @param {string} text
 */
function patternFor(text) {
  const literal = (/** @type {string} */ part) =>
    part.replace(/[^\w\s]/g, '\\$&').replace(/\\[\\"]/g, '\\\\?$&');
  const [, name, value] = /^([^=\s]+)=(.+)$/.exec(text) || [];
  const field = name ? `|(^|[\\n>.])${literal(name)}\\t"?${literal(value)}"?\\n` : '';
  return new RegExp(`${literal(text)}${field}`, 'i');
}

export class Search {
  /** @param {import('trace.js').Trace} trace */
  constructor(trace) {
    this.trace = trace;
    this.text = '';
    /** @type {Slice[]} in the order of time */
    this.matches = [];
  }

  /** @param {string} text */
  find(text) {
    const pattern = patternFor(text);
    const named = new Set(this.trace.kinds.filter(({name}) => pattern.test(name)));
    this.text = text;
    this.matches = text === '' ? [] :
      this.trace.slices.filter(({kind, fields}) => named.has(kind) || pattern.test(fields));
  }

  /**
   * It goes round at the ends.
   * @param {Slice | undefined} selection
   * @param {1 | -1} way
   * @returns {Slice | undefined}
   */
  neighbour(selection, way) {
    const inTurn = way > 0 ? this.matches : [...this.matches].reverse();
    return (selection && inTurn.find(({index}) => way * (index - selection.index) > 0)) ||
      inTurn[0];
  }

  /** @param {Slice | undefined} selection */
  showCount(selection) {
    const {length} = this.matches;
    const place = selection ? this.matches.indexOf(selection) + 1 : 0;
    const count = `${place > 0 ? `${formatCount(place)} of ` : ''}${formatCount(length)}`;
    byId('found').textContent =
      this.text && `${count} found${this.trace.leftOut > 0 ? ' among those drawn' : ''}`;
    byId('find-next').hidden = byId('find-previous').hidden = this.text === '';
  }
}
