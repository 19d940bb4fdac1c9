// What the browser tests share. $DTQ is the program. $BROWSERS, such as `firefox`, and $ONLY, a
// regular expression for the names of cases, choose what to run.

import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import {mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join, resolve} from 'node:path';
import test from 'node:test';

import {Browser} from './browser.mjs';
import {BROWSER_NAMES, obstacleTo} from './launch.mjs';

export const MS = 1e6;
export const folder = mkdtempSync(join(tmpdir(), 'dtq-browser-'));
export const pagePath = join(folder, 'page.html');
/** The one in which the cases are running. */
export let browser;

process.on('exit', () => rmSync(folder, {recursive: true}));

async function runCase(body) {
  await browser.reset();
  await body();
  assert.deepEqual(browser.problems, []);
  assert.deepEqual(browser.requests.filter((address) =>
    !/^(data|about):/.test(address) && !address.startsWith(`file://${folder}/`)), []);
}

/** Runs each case in each browser. A case also fails if its page throws, or asks for anything. */
export function runCases(title, cases) {
  const chosen = Object.entries(cases).filter(([name]) => name.match(process.env.ONLY));
  for (const name of process.env.BROWSERS ? process.env.BROWSERS.split(',') : BROWSER_NAMES) {
    test(`${title}, in ${name}`, {skip: obstacleTo(name)}, async (suite) => {
      browser = await Browser.start(name);
      try {
        for (const [caseName, body] of chosen) {
          await suite.test(caseName, () => runCase(body));
        }
      } finally {
        await browser.close();
      }
    });
  }
}

/** Runs it in the folder. It must succeed. */
export function dtq(words, input = '') {
  const {status, stderr} = spawnSync(resolve(process.env.DTQ), words, {input, cwd: folder});
  assert.equal(status, 0, String(stderr));
}

/** Draws a trace that comes through a pipe, and opens the page. */
export async function view(trace, ...flags) {
  dtq(['view', '-', '-o', pagePath, ...flags], trace);
  await browser.open(pagePath);
}

export function jsonLines(records) {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

export function textsOf(selector) {
  return browser.run((query) =>
    [...document.querySelectorAll(query)].map(({textContent}) => textContent), selector);
}

export async function textOf(selector) {
  return (await textsOf(selector)).join('\n');
}

export function rowsOf(selector) {
  return browser.run((query) => [...document.querySelectorAll(`${query} tbody tr`)]
    .map(({cells}) => [...cells].map(({textContent}) => textContent).join('|')), selector);
}

export function rangeOf(selector, axis = 'x') {
  return browser.run((query, name) => {
    const {min, max} = Chart.getChart(document.querySelector(query)).scales[name];
    return [min, max];
  }, selector, axis);
}

export function valuesOf(selector, member) {
  return browser.run((query, name) => Chart.getChart(document.querySelector(query)).data.datasets
    .map(({data}) => data.map((point) => name ? point[name] : point)), selector, member);
}

/** The lanes' labels, each with its height on the timeline's axis. */
export async function lanes() {
  return new Map(await browser.run(() =>
    Chart.getChart('timeline').scales.y.ticks.map(({label, value}) => [label, value])));
}

export async function tooltipAt(selector, x, y) {
  await browser.hover(await browser.placeIn(selector, x, y));
  return textOf('#tooltip');
}

// 100 requests, one each 10 ms. They take 1 ms, but for number 60. Each has a lookup within it.
export function requests(threadOf = (id) => 11 + id % 2) {
  return jsonLines(Array.from({length: 100}, (_, id) => {
    const [start, length] = [10 * id * MS, id === 60 ? 8 * MS : MS];
    const thread = {pid: 10, tid: threadOf(id), comm: 'shop'};
    return [
      {ts_ns: start, event: 'request_start', ...thread, id, item: `item ${id}`},
      {ts_ns: start + 1000, event: 'lookup_begin', ...thread},
      {ts_ns: start + 21000, event: 'lookup_end', ...thread},
      {ts_ns: start + length, event: 'request_end', ...thread, id, took: length},
    ];
  }).flat());
}
