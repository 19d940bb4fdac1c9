import {addAggregationCards} from 'aggregation_cards.js';
import {addCard, element} from 'dom.js';
import {counted} from 'format.js';
import {addRowCards} from 'row_cards.js';
import {addSeriesCards} from 'series_cards.js';

/**
 * @param {HTMLElement} tab
 * @param {ScriptData} script
 * @param {number} length of the trace
 */
export function showScriptTab(tab, script, length) {
  const tiles = tab.appendChild(element('div', {class: 'tiles'}));
  addSeriesCards(tiles, script, length);
  addRowCards(tiles, script);
  addAggregationCards(tiles, script);
  tiles.hidden = tiles.childElementCount === 0;
  const {textLeftOut} = script;
  const cut = textLeftOut > 0 ? `without its last ${counted(textLeftOut, 'byte')}` : '';
  const text = script.text.replace(/^\n+/, '').trimEnd();
  addCard(tab, 'Output', element('span', {class: 'quiet'}, text ? cut : 'none'))
    .append(element('pre', {class: 'scrolls', id: 'output', tabindex: '0'}, text));
}
