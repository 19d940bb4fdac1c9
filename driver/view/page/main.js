// Unpacks the data, and shows the header, the messages and the tabs.

import {showDifferenceTab} from 'difference_tab.js';
import {byId, element} from 'dom.js';
import {showFlamesTab} from 'flame_graph.js';
import {counted, formatCount, formatDuration} from 'format.js';
import {onKeys} from 'keys.js';
import {showScriptTab} from 'script_tab.js';
import {showTabs} from 'tabs.js';
import {configureCharts} from 'theme.js';
import {showTimelineTab} from 'timeline_tab.js';
import {Trace} from 'trace.js';

/** @returns {Promise<PageData>} */
function unpackData() {
  const text = atob(byId('data').textContent || '');
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; ++index) {
    bytes[index] = text.charCodeAt(index);
  }
  const stream = /** @type {ReadableStream} */ (new Response(bytes).body);
  return new Response(stream.pipeThrough(new DecompressionStream('deflate'))).json();
}

/** @param {PageData} data */
function showHeader({title, trace}) {
  document.title = `${title} · dtq`;
  byId('title').textContent = title;
  const isCapped = trace.tracks.some(({shared}) => shared);
  byId('facts').textContent = [
    trace.format,
    trace.timed && formatDuration(trace.length),
    counted(trace.firings, 'firing'),
    `${isCapped ? 'over ' : ''}${counted(trace.tracks.length - Number(isCapped), 'thread')}`,
    trace.began,
  ].filter(Boolean).join(' · ');
}

/**
 * @param {PageData['messages']} messages
 * @param {Trace} trace
 */
function showMessages(messages, {data, slices, leftOut, kinds, tracks}) {
  const add = (/** @type {string} */ className, /** @type {string} */ text) =>
    byId('messages').append(element('p', {class: className}, text));
  messages.filter(({grave}) => grave).forEach(({text}) => add('grave', text));
  if (leftOut > 0) {
    add('thinned', `Thinned: this page draws ${formatCount(slices.length)} of ` +
      `${formatCount(slices.length + leftOut)} intervals and events, with the longest and the ` +
      'rarest. Grey on the timeline is where some are left out. Totals and histograms count all.');
  }
  if ([...kinds, ...tracks].some(({shared}) => shared)) {
    add('thinned', 'The trace has too many kinds or threads for each to have a row: ' +
      'those that came late share one.');
  }
  if (!data.timed) {
    add('thinned', 'The trace has no timestamps, so its events are in order and evenly spaced.');
  }
  const notes = messages.filter(({grave}) => !grave).map(({text}) => element('p', {}, text));
  if (notes.length > 0) {
    const summary = element('summary', {}, `${counted(notes.length, 'note')} on this run`);
    byId('messages').append(element('details', {}, summary, ...notes));
  }
}

function offerHelp() {
  const show = () => /** @type {HTMLDialogElement} */ (byId('help')).showModal();
  byId('show-help').addEventListener('click', show);
  onKeys(document.body, {'?': show});
}

/** @param {PageData} data */
function showPage(data) {
  const {comparison, script, trace: {flames, length}} = data;
  const trace = new Trace(data.trace);
  configureCharts();
  showHeader(data);
  showMessages(data.messages, trace);
  const tabs = [];
  if (comparison) {
    const draw = (/** @type {HTMLElement} */ tab) => showDifferenceTab(tab, comparison, data.trace);
    tabs.push({title: 'Difference', id: 'difference-tab', draw});
  }
  if (trace.kinds.length > 0) {
    tabs.push({title: 'Timeline', id: 'timeline-tab', draw: () => showTimelineTab(trace)});
  }
  if (flames.length > 0) {
    const draw = (/** @type {HTMLElement} */ tab) => showFlamesTab(tab, flames);
    tabs.push({title: 'Flame graph', id: 'flames-tab', draw});
  }
  if (script) {
    const draw = (/** @type {HTMLElement} */ tab) => showScriptTab(tab, script, length);
    tabs.push({title: 'Script', id: 'script-tab', draw});
  }
  byId('status').textContent = 'The trace has no events.';
  byId('status').hidden = trace.kinds.length > 0;
  if (tabs.length > 0) {
    showTabs(byId('tabs'), 'tab', tabs);
  }
  offerHelp();
}

unpackData().then(showPage).catch((error) => {
  byId('status').hidden = false;
  byId('status').textContent = `The page cannot be shown; it may be damaged or cut short. ${error}`;
}).finally(() => document.body.setAttribute('data-ready', ''));
