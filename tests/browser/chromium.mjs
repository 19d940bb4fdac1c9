// Drives a headless Chromium through its DevTools protocol, on two pipes: JSON messages, each
// ended by a NUL. Clicks and keys are real input, not events that a script has made up.

import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {existsSync, mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {delimiter, join} from 'node:path';
import {pathToFileURL} from 'node:url';

/** $CHROMIUM, or else the one on the PATH. */
export function findChromium() {
  return process.env.CHROMIUM || process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium')).find((path) => existsSync(path));
}

export class Chromium {
  constructor() {
    this.profile = mkdtempSync(join(tmpdir(), 'dtq-chromium-'));
    const flags = [
      '--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync',
      '--disable-background-networking', '--disable-component-update', '--disable-dev-shm-usage',
      '--remote-debugging-pipe', `--user-data-dir=${this.profile}`,
      ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
    ];
    this.process = spawn(findChromium(), [...flags, 'about:blank'],
      {stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe']});
    this.exited = once(this.process, 'exit');
    this.log = '';
    this.lastId = 0;
    this.awaited = new Map();
    // What the open page threw or logged, and the addresses that it asked for.
    this.problems = [];
    this.requests = [];
    this.listen();
  }

  static async start(width = 1440, height = 900) {
    const chromium = new Chromium();
    await chromium.openTab(width, height);
    return chromium;
  }

  async openTab(width, height) {
    const {targetId} = await this.send('Target.createTarget', {url: 'about:blank'});
    const {sessionId} = await this.send('Target.attachToTarget', {targetId, flatten: true});
    this.sessionId = sessionId;
    await Promise.all(['Page', 'Runtime', 'Log', 'Network'].map((domain) =>
      this.send(`${domain}.enable`)));
    await this.send('Emulation.setDeviceMetricsOverride',
      {width, height, deviceScaleFactor: 1, mobile: false});
  }

  listen() {
    const [, , log, commands, replies] = this.process.stdio;
    let unread = '';
    log.on('data', (text) => this.log += text);
    commands.on('error', () => {}); // its exit tells more
    replies.setEncoding('utf8').on('data', (text) => {
      const messages = (unread + text).split('\0');
      unread = messages.pop();
      messages.forEach((message) => this.receive(JSON.parse(message)));
    });
    this.exited.then(() => this.awaited.forEach(({reject}) =>
      reject(new Error(`Chromium has ended:\n${this.log}`))));
  }

  receive({id, method, params, result, error}) {
    if (method === 'Runtime.exceptionThrown') {
      this.problems.push(JSON.stringify(params.exceptionDetails).replace(/base64,[^:"]*/g, '…'));
    } else if (method === 'Log.entryAdded' && params.entry.level === 'error') {
      this.problems.push(params.entry.text);
    } else if (method === 'Network.requestWillBeSent') {
      this.requests.push(params.request.url);
    }
    const waiter = this.awaited.get(id || method);
    this.awaited.delete(id || method);
    if (waiter && error) {
      waiter.reject(new Error(error.message));
    } else if (waiter) {
      waiter.resolve(result);
    }
  }

  /** For the reply with an id, or for the next event with a name. */
  waitFor(key) {
    return new Promise((resolve, reject) => this.awaited.set(key, {resolve, reject}));
  }

  send(method, params = {}) {
    const message = {id: ++this.lastId, method, params, sessionId: this.sessionId};
    this.process.stdio[3].write(`${JSON.stringify(message)}\0`);
    return this.waitFor(message.id);
  }

  /** Calls the function in the page. */
  async run(code, ...values) {
    const expression = `(${code})(...${JSON.stringify(values)})`;
    const {result, exceptionDetails} =
      await this.send('Runtime.evaluate', {expression, awaitPromise: true, returnByValue: true});
    if (exceptionDetails) {
      throw new Error(exceptionDetails.exception.description);
    }
    return result.value;
  }

  /** Waits for what has been asked for to be drawn, and for what that asks for in turn. */
  settle() {
    return this.run(async () => {
      for (let frame = 0; frame < 4; ++frame) {
        await new Promise(requestAnimationFrame);
      }
    });
  }

  async open(path) {
    this.problems = [];
    this.requests = [];
    await Promise.all([this.waitFor('Page.loadEventFired'),
      this.send('Page.navigate', {url: pathToFileURL(path).href})]);
    await this.run(async () => {
      while (document.body && !document.querySelector('body[data-ready]')) {
        await new Promise((resolve) => setTimeout(resolve, 10));
      }
    });
    await this.settle();
  }

  async mouse(...events) {
    for (const event of events) {
      await this.send('Input.dispatchMouseEvent', {button: 'left', ...event});
    }
    await this.settle();
  }

  hover(place) {
    return this.mouse({type: 'mouseMoved', button: 'none', ...place});
  }

  click(place) {
    return this.mouse({type: 'mousePressed', clickCount: 1, ...place},
      {type: 'mouseReleased', clickCount: 1, ...place});
  }

  drag(from, to) {
    return this.mouse({type: 'mousePressed', clickCount: 1, ...from},
      {type: 'mouseMoved', buttons: 1, ...to}, {type: 'mouseReleased', clickCount: 1, ...to});
  }

  turnWheel(place, deltaY) {
    return this.mouse({type: 'mouseWheel', button: 'none', deltaX: 0, deltaY, ...place});
  }

  async type(text) {
    for (const key of text) {
      await this.send('Input.dispatchKeyEvent', {type: 'keyDown', key, text: key});
      await this.send('Input.dispatchKeyEvent', {type: 'keyUp', key});
    }
    await this.settle();
  }

  /** Clicks the first match whose text begins so. */
  async clickOn(selector, text = '') {
    await this.click(await this.run((query, start) => {
      const found = [...document.querySelectorAll(query)]
        .find(({textContent}) => textContent.startsWith(start));
      found.scrollIntoView({block: 'center'});
      const {left, top, width, height} = found.getBoundingClientRect();
      return {x: left + width / 2, y: top + height / 2};
    }, selector, text));
  }

  /** Where a chart has these values on its axes. */
  placeIn(selector, x, y) {
    return this.run((query, across, down) => {
      const canvas = document.querySelector(query);
      canvas.scrollIntoView({block: 'nearest'});
      const {left, top} = canvas.getBoundingClientRect();
      const {x: xAxis, y: yAxis} = Chart.getChart(canvas).scales;
      return {x: left + xAxis.getPixelForValue(across), y: top + yAxis.getPixelForValue(down)};
    }, selector, x, y);
  }

  /** As a PNG file. */
  async screenshot() {
    return Buffer.from((await this.send('Page.captureScreenshot')).data, 'base64');
  }

  async close() {
    this.sessionId = undefined;
    this.send('Browser.close').catch(() => {});
    await this.exited;
    rmSync(this.profile, {recursive: true, force: true, maxRetries: 10});
  }
}
